// `npm start`: runs the example fleet, with its state in .regatta, and says what to try. Arguments go to `regatta up`.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";

process.env.REGATTA_DATA_DIR ??= ".regatta";
const folder = process.env.REGATTA_DATA_DIR;
const regatta = ["dist/regatta.js"];

const up = spawn(process.execPath, [...regatta, "up", "--data-dir", folder, ...process.argv.slice(2)], {
  stdio: ["ignore", "pipe", "inherit"],
});
up.on("exit", (code) => process.exit(code ?? 1));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => up.kill(signal));
up.stdout.pipe(process.stdout);
await once(up.stdout, "data");

const files = ["-f", "examples/fleet.yaml", "-f", "examples/autoscaler.yaml"];
try {
  execFileSync(process.execPath, [...regatta, "apply", "--data-dir", folder, "--wait", ...files], {
    stdio: "inherit",
  });
  console.log(`
Try these in another terminal, from this folder:

  export REGATTA_DATA_DIR=${folder}
  npx regatta get gs                                      # three Ready servers
  node examples/play.js $(npx regatta allocate guess)     # take one and play a match
  npx regatta get gs                                      # the fleet has refilled
  npx regatta down                                        # stop everything
`);
} catch {
  console.error(
    `The example fleet did not start. See: npx regatta describe fleet guess --data-dir ${folder}`,
  );
}
