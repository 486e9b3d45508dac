// Bundles each `src/**/NAME.main.ts` into `dist/NAME.js`. Programs share no chunks, so each pays only for its own imports.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { noticesFor } from "./notices.js";

const SUFFIX = /\.main\.tsx?$/;
const entries = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) => SUFFIX.test(path));

const FOR_NODE = {
  platform: "node",
  target: "node20",
  // lmdb is native code; the other two are optional accelerators of ws.
  external: ["lmdb", "bufferutil", "utf-8-validate"],
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
};
/** Node.js keeps a program's source in memory, and loading it as an ES module costs another megabyte. */
const FOR_LEAST_MEMORY = {
  format: "cjs",
  splitting: false,
  banner: {},
  minify: true,
  outExtension: { ".js": ".cjs" },
};
const FOR_BROWSERS = { platform: "browser", minify: true };

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
const results = await Promise.all(
  entries.map((path) => {
    const name = basename(path).replace(SUFFIX, "");
    return build({
      entryPoints: { [name]: `src/${path}` },
      outdir: "dist",
      chunkNames: `${name}/[name]-[hash]`,
      bundle: true,
      splitting: true,
      format: "esm",
      ...(path.endsWith(".tsx") ? FOR_BROWSERS : FOR_NODE),
      ...(name === "sidecar" && FOR_LEAST_MEMORY),
      metafile: true,
      logLevel: "warning",
    });
  }),
);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(results.map(({ metafile }) => metafile)));
