import type { FleetAutoscaler } from "../../resources/autoscaler.ts";
import type { Node } from "../../resources/core.ts";
import type { Fleet } from "../../resources/fleet.ts";
import type { GameServer } from "../../resources/gameserver.ts";
import type { Settings } from "../../resources/settings.ts";
import type { Session } from "../session.ts";

export interface Finding {
  level: "ok" | "note" | "fault";
  text: string;
}

export const ok = (text: string): Finding => ({ level: "ok", text });
export const note = (text: string): Finding => ({ level: "note", text });
export const fault = (text: string): Finding => ({ level: "fault", text });

/** What every check is given. */
export interface Patient extends Session {
  product: "Regatta" | "Agones" | "one machine";
  systemNamespace: string;
  settings: Settings;
  fleets: Fleet[];
  autoscalers: FleetAutoscaler[];
  servers: GameServer[];
  nodes: Node[];
  /** Those that hold fleets or servers. */
  gameNamespaces: string[];
}

export type Check = (patient: Patient) => AsyncIterable<Finding> | Iterable<Finding>;
