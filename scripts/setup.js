// Installs and builds whatever is missing or out of date, so that `npm start` and `npm test` work on a fresh clone.
import { execFileSync } from "node:child_process";
import { readdirSync, statSync, writeFileSync } from "node:fs";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (command, ...args) => execFileSync(command, args, { stdio: ["ignore", 2, 2] });

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  run("npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
}

const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).map((path) => `src/${path}`);
const inputs = [
  ...sources.filter((path) => !path.endsWith(".test.ts")),
  "package-lock.json",
  "scripts/build.js",
];
if (inputs.some((path) => changedAt(path) > changedAt("dist/.built"))) {
  run(process.execPath, "scripts/build.js");
  writeFileSync("dist/.built", "");
}
