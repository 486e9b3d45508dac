import { containerRunner } from "./containers/container-runner.ts";
import type { PodFiles, PodRecord } from "./pod-record.ts";
import { processRunner } from "./process-runner.ts";
import type { Runner } from "./runner.ts";

export function runnerFor(record: PodRecord, files: PodFiles): Runner {
  const { engine } = record.surroundings;
  return engine ? containerRunner(engine, record, files) : processRunner;
}
