// A kubelet for one machine: runs the Pods in the store, reports on them, and serves their games' SDKs.
import { Activity } from "../../control/activity.ts";
import { onAnyChange } from "../../control/cache.ts";
import { EventQueue } from "../../control/events.ts";
import type { Source } from "../../control/follow.ts";
import { Mirror } from "../../control/mirror.ts";
import { type Outcome, SETTLED, WorkQueue } from "../../control/work-queue.ts";
import { ApiError } from "../../resources/api-error.ts";
import type { Pod } from "../../resources/core.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import { GameServers, Pods } from "../../resources/kinds.ts";
import { controllerOf, isDeleting, keyOf } from "../../resources/meta.ts";
import { Annotation } from "../../resources/names.ts";
import { isInUse } from "../../resources/states.ts";
import { SDK_EVENT_SOURCE } from "../../sdk/core.ts";
import type { SdkServer } from "../../sdk/serve.ts";
import { own, sameJson } from "../../support/json.ts";
import { messageOf } from "../../support/log.ts";
import type { DataFolder } from "../data-folder.ts";
import { processes } from "../process-table.ts";
import { hasFinished } from "../store/deletion.ts";
import type { Orders } from "./orders.ts";
import { PodFiles, type PodRecord } from "./pod-record.ts";
import { sdkContainerOf, type SdkWorld, servePodSdk } from "./pod-sdk.ts";
import { podStatus } from "./pod-status.ts";
import { type PodWorld, RunningPod } from "./running-pod.ts";
import { surroundingsOf } from "./surroundings.ts";

interface Hosted {
  pod: RunningPod;
  sdk?: SdkServer;
}

const CONCURRENCY = 16;
const GONE = { reason: "ProcessesLost", message: "the machine was restarted, or its games were stopped" };
const NO_SDK = { reason: "SdkLost", message: "something else has taken the port of the game's SDK" };

export class Host {
  /** By the Pod's key: a new Pod of the same name starts only once the old one is gone. */
  readonly #hosted = new Map<string, Hosted>();
  readonly #pods: Mirror<Pod>;
  readonly #servers: Mirror<GameServer>;
  readonly #queue: WorkQueue;
  readonly #sdkWorld: SdkWorld;
  #isLoaded = false;
  #isStopping = false;

  constructor(
    private readonly source: Source,
    private readonly folder: DataFolder,
    private readonly orders: () => Orders,
  ) {
    const mirrored = { ...source, activity: new Activity(source.clock) };
    this.#pods = new Mirror(mirrored, Pods);
    this.#servers = new Mirror(mirrored, GameServers);
    this.#sdkWorld = { store: source.store, record: new EventQueue(mirrored).recorder(SDK_EVENT_SOURCE) };
    this.#queue = new WorkQueue(source, {
      name: "pods",
      concurrency: CONCURRENCY,
      reconcile: (key) => this.#reconcile(key),
    });
  }

  /** Takes over what an earlier host left, which needs no control plane, and then follows the store. */
  async start(): Promise<void> {
    const complain = (error: unknown) => this.source.log.error("cannot adopt a Pod", { error });
    await Promise.all(PodFiles.all(this.folder).map((files) => this.#adopt(files).catch(complain)));
    await Promise.all([this.#pods.synced, this.#servers.synced]);
    this.#isLoaded = true;
    for (const key of this.#hosted.keys()) this.#queue.add(key);
    this.#pods.subscribe(onAnyChange(({ metadata }) => this.#queue.add(keyOf(metadata))));
    this.#servers.subscribe((_before, after, latest) => {
      const key = keyOf(latest.metadata);
      const hosted = this.#hosted.get(key);
      if (!hosted) this.#queue.add(key);
      else if (owns(latest, hosted.pod.record.pod)) hosted.sdk?.observe(after);
    });
  }

  boundLogs(): void {
    for (const { pod } of this.#hosted.values()) pod.boundLogs();
  }

  /** Resolves once every game has ended. Their SDKs are served until then. */
  async stopEverything(): Promise<void> {
    this.#isStopping = true;
    await Promise.all(Array.from(this.#hosted.values(), ({ pod }) => pod.end().then(() => pod.over)));
  }

  /** Writes what games have left pending. The games themselves go on. */
  async flush(timeoutMs: number): Promise<void> {
    await Promise.all(Array.from(this.#hosted.values(), async ({ sdk }) => sdk?.close(timeoutMs)));
  }

  #runningPod(files: PodFiles, record: PodRecord): RunningPod {
    const key = keyOf(record.pod.metadata);
    const world: PodWorld = { ...this.source, onChange: () => this.#queue.add(key) };
    return new RunningPod(world, files, record);
  }

  async #adopt(files: PodFiles): Promise<void> {
    const record = files.read();
    if (!record) return files.remove();
    const hosted: Hosted = { pod: this.#runningPod(files, record) };
    await hosted.pod.adopt();
    if (record.bootId !== processes.bootId()) await hosted.pod.fail(GONE);
    await hosted.pod.advance();
    if (record.sdkPorts && !hosted.pod.isOver) {
      hosted.sdk = await servePodSdk(this.#sdkWorld, record.pod, files, record.sdkPorts).catch((error) => {
        this.source.log.error(`cannot serve the SDK of ${keyOf(record.pod.metadata)} again`, { error });
        return undefined;
      });
    }
    this.#hosted.set(keyOf(record.pod.metadata), hosted);
  }

  async #reconcile(key: string): Promise<Outcome> {
    if (!this.#isLoaded || this.#isStopping) return SETTLED;
    const pod = this.#pods.get(key);
    const hosted = this.#hosted.get(key);
    if (hosted)
      await this.#tend(
        key,
        hosted,
        pod?.metadata.uid === hosted.pod.record.pod.metadata.uid ? pod : undefined,
      );
    else if (pod?.spec.nodeName) await this.#admit(key, pod).catch((error) => this.#explain(pod, error));
    return SETTLED;
  }

  /** Says on the Pod, and so on its server and Fleet, why it has not been started. */
  async #explain(pod: Pod, error: unknown): Promise<never> {
    if (!(error instanceof ApiError) && !isDeleting(pod) && !pod.status?.startTime) {
      const state = { waiting: { reason: "HostError", message: messageOf(error) } };
      const containerStatuses = pod.spec.containers.map(({ name }) => ({ name, state }));
      await this.#pods.patch(pod.metadata, { status: { containerStatuses } }, "status");
    }
    throw error;
  }

  async #admit(key: string, pod: Pod): Promise<void> {
    if (isDeleting(pod)) return this.#pods.delete(pod, { gracePeriodSeconds: 0 });
    if (hasFinished(pod)) return;
    if (pod.status?.startTime) {
      await this.#pods.update({ ...pod, status: { ...pod.status, ...GONE, phase: "Failed" } }, "status");
      return;
    }
    const server = this.#servers.get(key);
    const needsSdk = sdkContainerOf(pod) !== undefined;
    if (needsSdk && !owns(server, pod)) return;

    const files = new PodFiles(this.folder, pod.metadata.uid);
    const sdk = needsSdk ? await servePodSdk(this.#sdkWorld, pod, files) : undefined;
    const sdkPorts = sdk && { grpcPort: sdk.grpcPort, httpPort: sdk.httpPort };
    const surroundings = surroundingsOf(pod, this.orders(), sdkPorts && server && { ...sdkPorts, server });
    const startedAt = this.source.clock.now();
    const record = {
      pod,
      bootId: processes.bootId(),
      startedAt,
      surroundings,
      sdkPorts,
      histories: {},
    };
    try {
      if (this.#isStopping) throw new Error("the host is stopping");
      files.write(record);
    } catch (error) {
      await sdk?.close(0);
      throw error;
    }
    const running = this.#runningPod(files, record);
    this.#hosted.set(key, { pod: running, sdk });
    const latest = this.#servers.get(key);
    sdk?.observe(owns(latest, pod) ? latest : server);
    // An image may take minutes to pull, which must not hold up other Pods.
    const started = running.advance();
    if (!surroundings.engine) await started;
  }

  /** `stored` is undefined once the Pod has left the store. */
  async #tend(key: string, hosted: Hosted, stored: Pod | undefined): Promise<void> {
    const { pod, sdk } = hosted;
    const game = own(pod.record.histories, pod.record.pod.metadata.annotations?.[Annotation.container] ?? "");
    if (game) sdk?.gameStarted();
    const server = this.#servers.get(key);
    if (pod.record.sdkPorts && !sdk && !(server && isInUse(server))) await pod.fail(NO_SDK);
    if (!stored || isDeleting(stored)) void pod.end(stored?.metadata.deletionGracePeriodSeconds);
    if (pod.isOver && sdk) {
      // The game's last calls are stored before its exit is, or a clean Shutdown would read as a crash.
      hosted.sdk = undefined;
      await sdk.close();
    }
    if (pod.isOver && (!stored || isDeleting(stored))) {
      if (stored) await this.#pods.delete(stored, { gracePeriodSeconds: 0 });
      pod.files.remove();
      this.#hosted.delete(key);
      this.#queue.add(key);
    } else if (stored) {
      const status = podStatus(pod.record, stored.status, this.source.clock.now());
      if (!sameJson(status, stored.status)) await this.#pods.update({ ...stored, status }, "status");
    }
  }
}

function owns(server: GameServer | undefined, pod: Pod): boolean {
  return server !== undefined && controllerOf(pod)?.uid === server.metadata.uid;
}
