// Adds to `dist` what only the package needs: the manifests' JSON Schema and the client's declarations.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const node = (...args) =>
  execFileSync(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" });

writeFileSync("dist/schema.json", node("dist/regatta.js", "schema"));

const scratch = mkdtempSync(join(tmpdir(), "regatta-types-"));
try {
  const emit = [
    "--ignoreConfig",
    "--noCheck",
    "--declaration",
    "--emitDeclarationOnly",
    "--module",
    "nodenext",
  ];
  node(
    "node_modules/typescript/bin/tsc",
    ...emit,
    "--rootDir",
    ".",
    "--outDir",
    scratch,
    "src/matchmaking/client.main.ts",
  );
  for (const file of ["client.main.d.ts", "types.d.ts"]) {
    cpSync(join(scratch, "src/matchmaking", file), join("dist/types", file));
  }
} finally {
  rmSync(scratch, { recursive: true });
}
