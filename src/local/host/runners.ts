export { processRunner as runner } from "./process-runner.ts";
