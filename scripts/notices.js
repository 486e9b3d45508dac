// The licences of the libraries that were bundled, which must travel with their code.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice|copyrightnotice)/i;
const LICENCE_COMMENT = /^(\/\/.*\n)+/;

function noticeOf(folder, inputs) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => LICENCE_FILE.test(file));
  // Some packages ship no licence file, and head each source file with the notice instead.
  const texts =
    files.length > 0
      ? files.map((file) => readFileSync(join(folder, file), "utf8"))
      : inputs
          .flatMap((input) => LICENCE_COMMENT.exec(readFileSync(input, "utf8"))?.[0] ?? [])
          .filter((text) => /copyright/i.test(text));
  if (texts.length === 0) throw new Error(`${name} is bundled, but has no licence text to pass on`);
  return [`${name} ${version} (${license})`, ...new Set(texts)].join("\n\n").trim();
}

/** From esbuild's metafiles. */
export function noticesFor(metafiles) {
  const outputs = metafiles.flatMap((metafile) => Object.values(metafile.outputs));
  const inputs = [...new Set(outputs.flatMap((output) => Object.keys(output.inputs)))].sort((a, b) =>
    a.localeCompare(b),
  );
  const folderOf = (input) => PACKAGE_FOLDER.exec(input)?.[0];
  const notices = [...new Set(inputs.map(folderOf))].filter(Boolean).map((folder) =>
    noticeOf(
      folder,
      inputs.filter((input) => folderOf(input) === folder),
    ),
  );
  return `${["Regatta's programs contain these libraries.", ...notices].join(`\n\n${"-".repeat(80)}\n`)}\n`;
}
