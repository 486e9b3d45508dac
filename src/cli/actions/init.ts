import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { isSubdomain, LABEL_LENGTH_MAX } from "../../resources/labels.ts";
import { stringifyJson } from "../../support/json.ts";
import { programPath } from "../../support/programs.ts";
import { usageError } from "../exit.ts";
import { editorSchema } from "../manifests/editor-schema.ts";
import { toYaml } from "../output.ts";
import { print } from "../terminal.ts";

/** From the package's `examples` folder. `.mjs` works whatever the folder's own package.json says. */
const SOURCES = {
  "game.mjs": "starter/game.mjs",
  "play.mjs": "play.js",
  "fleet.yaml": "starter/fleet.yaml",
  "autoscaler.yaml": "starter/autoscaler.yaml",
  Dockerfile: "starter/Dockerfile",
};
const PLACEHOLDER = /\bmy-game\b/g;

export function init(folder: string, options: { name?: string }): void {
  const name = options.name ?? nameFrom(basename(resolve(folder)));
  if (!isSubdomain(name) || name.length > LABEL_LENGTH_MAX) {
    throw usageError(`--name must be at most ${LABEL_LENGTH_MAX} lower-case letters, digits, "-" and "."`);
  }
  const examples = resolve(programPath("regatta"), "../../examples");
  const files = new Map([["regatta.schema.json", `${stringifyJson(editorSchema())}\n`]]);
  for (const [file, source] of Object.entries(SOURCES)) {
    const text = readFileSync(join(examples, source), "utf8").replaceAll("examples/play.js", "play.mjs");
    files.set(file, text.replace(PLACEHOLDER, file.endsWith(".yaml") ? toYaml(name) : name));
  }
  const taken = [...files.keys()].filter((file) => existsSync(join(folder, file)));
  if (taken.length > 0) throw new Error(`${folder} already has ${taken.join(", ")}; nothing was written`);

  mkdirSync(folder, { recursive: true });
  for (const [file, text] of files) writeFileSync(join(folder, file), text, { flag: "wx" });
  const where = relative(".", folder) ? `in ${folder}` : "here";
  print(`Wrote ${[...files.keys()].sort().join(", ")}.

Start the fleet ${where}:
  regatta up -f fleet.yaml -f autoscaler.yaml

Then play a match from a second terminal:
  node play.mjs "$(regatta allocate ${name})"`);
}

function nameFrom(folderName: string): string {
  const words = folderName
    .toLowerCase()
    .slice(0, LABEL_LENGTH_MAX)
    .match(/[a-z0-9]+/g);
  return words?.join("-") ?? "game";
}
