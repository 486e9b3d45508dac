// What the host keeps on disk about each Pod: all that a later host needs to carry on with it.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Pod } from "../../resources/core.ts";
import { parseJson, stringifyJson } from "../../support/json.ts";
import type { DataFolder } from "../data-folder.ts";
import { ifPresent, readIfPresent, writePrivate } from "../private-files.ts";
import type { Surroundings } from "./launch.ts";
import type { Histories } from "./pod-plan.ts";

export interface SdkPorts {
  grpcPort: number;
  httpPort: number;
}

/** Why a Pod failed, when its containers were not the cause. */
export interface Failure {
  reason: string;
  message: string;
}

export interface PodRecord {
  pod: Pod;
  bootId: string;
  startedAt: number;
  surroundings: Surroundings;
  sdkPorts?: SdkPorts;
  histories: Histories;
  failure?: Failure;
}

const UID = /^[0-9a-f-]{36}$/;

/** One Pod's folder. */
export class PodFiles {
  readonly #dir: string;

  constructor(folder: DataFolder, uid: string) {
    this.#dir = join(folder.pods, uid);
  }

  static all(folder: DataFolder): PodFiles[] {
    const names = ifPresent(() => readdirSync(folder.pods)) ?? [];
    return names.filter((name) => UID.test(name)).map((uid) => new PodFiles(folder, uid));
  }

  get socketDir(): string {
    return join(this.#dir, "sdk");
  }

  /** Exists if the game has taken its own server while the store could not be told. */
  get holdPath(): string {
    return join(this.#dir, "hold");
  }

  logPath(container: string, restartCount: number): string {
    return join(this.#dir, `${encodeURIComponent(container)}.${restartCount}.log`);
  }

  /** Records are not synced, so a power cut can leave one torn. It ended that Pod's processes too. */
  read(): PodRecord | undefined {
    const text = readIfPresent(join(this.#dir, "record.json"));
    try {
      return text === undefined ? undefined : (parseJson(text) as PodRecord);
    } catch {
      return undefined;
    }
  }

  write(record: PodRecord): void {
    writePrivate(join(this.#dir, "record.json"), stringifyJson(record));
  }

  remove(): void {
    rmSync(this.#dir, { recursive: true, force: true });
  }
}
