// Turns what a client sent into the object to store, or refuses it.
import { admit, type Admitted, rulesFor } from "../../resources/admission.ts";
import { type Cause, invalid } from "../../resources/api-error.ts";
import { conform, type UnknownField } from "../../resources/conform.ts";
import type { Fleet } from "../../resources/fleet.ts";
import { specWithDefaults } from "../../resources/gameserver-defaults.ts";
import type { GameServer, GameServerSpec } from "../../resources/gameserver.ts";
import { Fleets, GameServers, GameServerSets, type Kind, Nodes } from "../../resources/kinds.ts";
import type { KubeObject, ObjectMeta } from "../../resources/meta.ts";
import { Annotation } from "../../resources/names.ts";
import type { Settings } from "../../resources/settings.ts";
import { sameJson } from "../../support/json.ts";
import { admitCore } from "./core-admission.ts";
import { checkObjectMeta, METADATA_SCHEMA } from "../../resources/metadata-rules.ts";
import { storedMetadata } from "./identity.ts";
import { CORE_RULES } from "./stored-kinds.ts";

export interface GateOptions {
  settings: Settings;
  /** Why this back end cannot run a server. Gets a defaulted spec and the path to it. */
  checkRunnable?: (spec: GameServerSpec, path: string) => Iterable<Cause>;
}

export interface WriteOptions {
  subresource?: "status";
  /** Decides and answers as usual, and stores nothing. */
  dryRun?: boolean;
  /** The writer is one of Regatta's own controllers, whose servers come already admitted. */
  isOwn?: boolean;
  /** Hears of fields that are being dropped. It may throw, to refuse the write. */
  onUnknownFields?: (fields: UnknownField[]) => void;
}

/** An object whose members have not been checked yet. */
export interface Given {
  metadata?: Partial<ObjectMeta>;
  spec?: unknown;
  status?: unknown;
}

type Stored = KubeObject & Given;

export class Gate {
  constructor(private readonly options: GateOptions) {}

  created(kind: Kind, given: Given, identity: ObjectMeta, write: WriteOptions): KubeObject {
    const { name, namespace } = identity;
    const status = kind === Nodes || (write.isOwn && kind === GameServers) ? given.status : undefined;
    const metadata = { ...given.metadata, name, namespace };
    const object = this.#admitted(kind, { ...given, metadata, status }, undefined, write);
    return { ...object, metadata: storedMetadata(identity, object.metadata) };
  }

  /** Gives `old` itself when nothing would change. */
  updated(kind: Kind, given: Given, old: Stored, write: WriteOptions): KubeObject {
    const admitted = this.#admitted(kind, proposal(kind, given, old, write), old, write);
    const object = { ...admitted, metadata: storedMetadata(old.metadata, admitted.metadata) };
    const differs = (member: string) => !sameJson(object[member as keyof Given], old[member as keyof Given]);
    const isIntent = (member: string) =>
      member !== "metadata" && !(member === "status" && kind.statusSubresource);
    if (Object.keys({ ...old, ...object }).some((member) => isIntent(member) && differs(member))) {
      object.metadata.generation = (old.metadata.generation ?? 0) + 1;
    } else if (!differs("metadata") && !differs("status")) return old;
    return object;
  }

  #admitted(kind: Kind, given: Given, old: Stored | undefined, write: WriteOptions): Stored {
    const refuseFor = (causes: Cause[]) => {
      if (causes.length > 0) throw invalid(kind, old?.metadata.name ?? given.metadata?.name ?? "", causes);
    };
    if (write.isOwn && kind === GameServers) {
      refuseFor([...checkObjectMeta(kind, given.metadata ?? {}, old?.metadata)]);
      return given as Stored;
    }
    const meta = conform(METADATA_SCHEMA, given.metadata, "metadata", old?.metadata);
    refuseFor(meta.causes);
    const typed = { ...given, apiVersion: kind.apiVersion, kind: kind.kind, metadata: meta.value };
    const { object, causes, unknownFields } = this.#admit(kind, typed, old);
    if (meta.unknownFields.length + unknownFields.length > 0) {
      write.onUnknownFields?.([...meta.unknownFields, ...unknownFields]);
    }
    refuseFor([...checkObjectMeta(kind, object.metadata, old?.metadata), ...causes]);
    refuseFor([...this.#checkRunnable(kind, object as Stored, old)]);
    return object as Stored;
  }

  #admit(kind: Kind, given: object, old: Stored | undefined): Admitted<KubeObject> {
    const rules = rulesFor(kind);
    if (rules) return admit(rules, given, { settings: this.options.settings, old });
    const core = CORE_RULES.find((candidate) => candidate.kind === kind);
    if (!core) throw new Error(`${kind.plural} have no rules`);
    return admitCore(core, given, old);
  }

  /** What was admitted once stays editable, so that it can always be scaled down and deleted. */
  *#checkRunnable(kind: Kind, object: Stored, old: Stored | undefined): Iterable<Cause> {
    const { checkRunnable } = this.options;
    if (!checkRunnable || ![GameServers, GameServerSets, Fleets].some((runs) => runs === kind)) return;
    const { spec } = object as GameServer | Fleet;
    if (old && sameJson(spec.template, (old as GameServer | Fleet).spec.template)) return;
    if (kind !== GameServers) {
      yield* checkRunnable(specWithDefaults((object as Fleet).spec.template.spec), "spec.template.spec");
    } else if (object.metadata.annotations?.[Annotation.devAddress] === undefined) {
      yield* checkRunnable((object as GameServer).spec, "spec");
    }
  }
}

/** The parts of `given` that this write may change, over the rest of `old`. */
function proposal(kind: Kind, given: Given, old: Stored, { subresource }: WriteOptions): Given {
  if (subresource) {
    // Kubernetes lets labels and annotations come along with the status of its own kinds.
    const { uid, labels, annotations } = given.metadata ?? {};
    const metadata = { ...old.metadata, uid, ...(!rulesFor(kind) && { labels, annotations }) };
    return { ...old, metadata, status: given.status };
  }
  return {
    ...given,
    metadata: given.metadata ?? {},
    // An equal spec that came over the wire is swapped for the stored one, which needs no checking.
    spec: sameJson(given.spec, old.spec) ? old.spec : given.spec,
    status: kind.statusSubresource ? old.status : given.status,
  };
}
