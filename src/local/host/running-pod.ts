import type { Container } from "../../resources/core.ts";
import { keyOf } from "../../resources/meta.ts";
import { SIDECAR_CONTAINER } from "../../resources/names.ts";
import type { Cancel, Clock } from "../../support/clock.ts";
import { deferred } from "../../support/deferred.ts";
import { own } from "../../support/json.ts";
import { type Log, messageOf } from "../../support/log.ts";
import { launchOf } from "./launch.ts";
import { boundLog, logEnding, removeLog } from "./log-file.ts";
import { type History, planPod, withRun } from "./pod-plan.ts";
import type { Failure, PodFiles, PodRecord } from "./pod-record.ts";
import { type Exit, type Runner, type RunningContainer, UNKNOWN_EXIT } from "./runner.ts";
import { NO_ENGINE } from "./runnable.ts";
import { runnerFor } from "./runners.ts";

export interface PodWorld {
  clock: Clock;
  log: Log;
  /** The Pod's record has changed, or the Pod is over. */
  onChange(): void;
}

const DEFAULT_GRACE_SECONDS = 30;
/** A failed container's status carries this much of its log, which goes when the Pod does. */
const LOG_ENDING_BYTES = 512;

/** Carries out `planPod` for one Pod. It needs no control plane. */
export class RunningPod {
  readonly #runner: Runner;
  readonly #over = deferred();
  #isOver = false;
  #record: PodRecord;
  readonly #running = new Map<string, RunningContainer>();
  #killAt: number | undefined;
  #cancelRevisit: Cancel | undefined;
  #steps = Promise.resolve();

  constructor(
    private readonly world: PodWorld,
    readonly files: PodFiles,
    record: PodRecord,
  ) {
    this.#record = record;
    this.#runner = runnerFor(record, files);
  }

  get record(): PodRecord {
    return this.#record;
  }

  /** Resolves once nothing runs and nothing will. */
  get over(): Promise<void> {
    return this.#over.promise;
  }

  get isOver(): boolean {
    return this.#isOver;
  }

  /** Takes over whatever the record says is running. Call it before anything else. */
  async adopt(): Promise<void> {
    for (const [name, { latest }] of Object.entries(this.#record.histories)) {
      if (latest.exit || !latest.containerId) continue;
      const container = await this.#runner.adopt(latest.containerId);
      if (container) this.#watch(name, container);
      else this.#noteExit(name, UNKNOWN_EXIT);
    }
  }

  /** Starts and stops what is due, one step at a time. From the first call on, the Pod drives itself. */
  advance(): Promise<void> {
    this.#steps = this.#steps.then(() => this.#step()).catch((error) => this.#complain(error));
    return this.#steps;
  }

  /** Stops the Pod for good, within its own grace period unless another is given. */
  end(graceSeconds?: number): Promise<void> {
    this.#beginGrace(graceSeconds);
    return this.advance();
  }

  fail(failure: Failure): Promise<void> {
    if (!this.#isOver && !this.#record.failure) this.#note({ failure });
    return this.advance();
  }

  boundLogs(): void {
    if (this.#record.sdkPorts) boundLog(this.files.logPath(SIDECAR_CONTAINER, 0));
    for (const [name, { restartCount }] of Object.entries(this.#record.histories)) {
      boundLog(this.files.logPath(name, restartCount));
    }
  }

  #beginGrace(
    seconds = this.#record.pod.spec.terminationGracePeriodSeconds ?? DEFAULT_GRACE_SECONDS,
  ): number {
    this.#killAt = Math.min(this.#killAt ?? Infinity, this.world.clock.now() + seconds * 1000);
    return this.#killAt;
  }

  async #step(): Promise<void> {
    if (this.#isOver) return;
    const { clock } = this.world;
    const { pod, histories, failure } = this.#record;
    const isEnding = this.#killAt !== undefined || failure !== undefined;
    const plan = planPod(pod.spec, histories, { isEnding, now: clock.now() });
    this.#cancelRevisit?.();
    switch (plan.kind) {
      case "run":
        for (const container of plan.start) await this.#start(container);
        if (plan.start.length > 0) return this.#step();
        if (plan.revisitAt === undefined) return;
        this.#cancelRevisit = clock.after(plan.revisitAt - clock.now(), () => void this.advance());
        return;
      case "stop": {
        const graceMs = (this.#killAt ?? this.#beginGrace()) - clock.now();
        for (const { name } of plan.containers) this.#running.get(name)?.stop(graceMs);
        return;
      }
      case "over":
        await this.#runner.clearUp?.().catch((error) => this.#complain(error));
        this.#isOver = true;
        this.#over.resolve();
        this.world.onChange();
    }
  }

  async #start(container: Container): Promise<void> {
    const { name } = container;
    const { pod, surroundings, histories } = this.#record;
    const history = withRun(own(histories, name), { startedAt: this.world.clock.now() });
    try {
      if (!surroundings.engine && !container.command?.length) throw new Error(NO_ENGINE);
      if (history.restartCount >= 2) removeLog(this.files.logPath(name, history.restartCount - 2));
      const logPath = this.files.logPath(name, history.restartCount);
      const launch = { ...launchOf(pod, container, surroundings), logPath };
      const running = await this.#runner.start(launch, (containerId) => {
        this.#setHistory(name, { ...history, latest: { ...history.latest, containerId } });
        this.files.write(this.#record);
      });
      this.#watch(name, running);
      this.world.onChange();
    } catch (error) {
      this.#setHistory(name, history);
      this.#noteExit(name, { exitCode: 128, reason: "StartError", message: messageOf(error) });
    }
  }

  #watch(name: string, container: RunningContainer): void {
    this.#running.set(name, container);
    container.exited
      .then((exit) => {
        this.#running.delete(name);
        this.#noteExit(name, exit);
        return this.advance();
      })
      .catch((error) => this.#complain(error));
  }

  #noteExit(name: string, exit: Exit): void {
    const history = own(this.#record.histories, name);
    if (!history) return;
    const logPath = this.files.logPath(name, history.restartCount);
    const message =
      exit.reason === "Error" ? logEnding(logPath, LOG_ENDING_BYTES) || undefined : exit.message;
    const latest = { ...history.latest, exit: { ...exit, message, at: this.world.clock.now() } };
    this.#setHistory(name, { ...history, latest });
    this.#note({});
  }

  #setHistory(name: string, history: History): void {
    this.#record = { ...this.#record, histories: { ...this.#record.histories, [name]: history } };
  }

  /** Carries on if the disk is full: a later host would find out the same from the process table. */
  #note(change: Partial<PodRecord>): void {
    this.#record = { ...this.#record, ...change };
    this.world.onChange();
    try {
      this.files.write(this.#record);
    } catch (error) {
      this.#complain(error);
    }
  }

  #complain(error: unknown): void {
    this.world.log.error(`pod ${keyOf(this.#record.pod.metadata)}`, { error });
  }
}
