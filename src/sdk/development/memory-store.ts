// The one GameServer of `regatta sdk-server --local`.
import { randomInt } from "node:crypto";
import { conflict } from "../../resources/api-error.ts";
import { conform } from "../../resources/conform.ts";
import { type GameServer, GameServerSpecSchema, GameServerStatusSchema } from "../../resources/gameserver.ts";
import type { Gates } from "../../resources/gates.ts";
import { GameServers, type Kind, typeOf } from "../../resources/kinds.ts";
import { ManifestError, readDocuments } from "../../resources/manifest.ts";
import type { KubeObject, Ref } from "../../resources/meta.ts";
import { text, textMap } from "../../resources/plain-schemas.ts";
import type { Schema } from "../../resources/schema.ts";
import { timestamp } from "../../support/clock.ts";
import { isRecord } from "../../support/json.ts";
import { mergePatch } from "../../support/merge-patch.ts";
import type { SdkStore } from "../write-queue.ts";

export class MemoryStore implements SdkStore {
  constructor(public server: GameServer) {}

  async list<T extends KubeObject>() {
    return { items: [this.server as KubeObject as T], resourceVersion: this.server.metadata.resourceVersion };
  }

  async patch<T extends KubeObject>(kind: Kind<T>, { name }: Ref, patch: Partial<GameServer>): Promise<T> {
    if (patch.metadata?.resourceVersion !== this.server.metadata.resourceVersion)
      throw conflict(kind, name, "the file has changed");
    return this.replace(mergePatch(this.server, patch) as GameServer) as KubeObject as T;
  }

  /** It stays the same object to its game, whatever uid `next` has. */
  replace(next: GameServer): GameServer {
    const { uid, resourceVersion } = this.server.metadata;
    const version = `v${Number(resourceVersion.slice(1)) + 1}`;
    return (this.server = { ...next, metadata: { ...next.metadata, uid, resourceVersion: version } });
  }
}

const identity = () => ({
  name: "local",
  namespace: "default",
  uid: "1234",
  generation: 1,
  creationTimestamp: timestamp(Date.now()),
});

/** What SDK samples and conformance clients expect to find. */
export function builtInServer(gates: Gates, hasRandomUid: boolean): GameServer {
  return {
    ...typeOf(GameServers),
    metadata: {
      ...identity(),
      ...(hasRandomUid && { uid: String(randomInt(1, 2 ** 47)) }),
      resourceVersion: "v1",
      labels: { islocal: "true" },
      annotations: { annotation: "true" },
    },
    spec: {
      template: { spec: { containers: [] } },
      health: { periodSeconds: 3, failureThreshold: 5, initialDelaySeconds: 10 },
    },
    status: {
      state: "Ready",
      address: "127.0.0.1",
      ports: [{ name: "default", port: 7777 }],
      players: gates.PlayerTracking ? { count: 0, capacity: 0, ids: [] } : null,
      counters: { rooms: { count: 1, capacity: 10 } },
      lists: { players: { capacity: 100, values: ["test0", "test1", "test2"] } },
    },
  };
}

const FILE_SCHEMA: Schema = {
  type: "object",
  properties: {
    metadata: {
      type: "object",
      properties: { name: text, namespace: text, uid: text, labels: textMap, annotations: textMap },
    },
    spec: { ...(GameServerSpecSchema as Schema), required: [], default: {} },
    status: GameServerStatusSchema,
  },
};

/** Counters, lists and players that only the spec declares are served too, as they would be once stored. */
export function serverFromFile(content: string, path: string): GameServer {
  try {
    const documents = readDocuments(content).filter(
      ({ value }) => isRecord(value) && (value.kind ?? GameServers.kind) === GameServers.kind,
    );
    const [document] = documents;
    if (!document || documents.length > 1)
      throw new ManifestError(1, `it must hold one GameServer, not ${documents.length}`);
    const { value, causes } = conform(FILE_SCHEMA, document.value);
    if (causes[0])
      throw new ManifestError(document.lineOf(causes[0].field), `${causes[0].field}: ${causes[0].message}`);
    const { metadata, spec, status } = value as GameServer;
    const players = { count: 0, capacity: spec.players?.initialCapacity ?? 0 };
    return {
      ...typeOf(GameServers),
      metadata: { ...identity(), ...metadata, resourceVersion: "v1" },
      spec,
      status: { counters: spec.counters, lists: spec.lists, players, ...status },
    };
  } catch (error) {
    throw error instanceof ManifestError ? new Error(`${path}:${error.line}: ${error.why}`) : error;
  }
}
