import { setOf } from "../fleets/members.ts";
import { fleetKeyOf } from "../gameservers/server-indexes.ts";
import type { GameServer } from "../resources/gameserver.ts";
import { Annotation } from "../resources/names.ts";
import type { Standing } from "../resources/node-standing.ts";
import { planCompaction } from "./compaction-plan.ts";
import { type Inventory, type NodeSurvey, surveyNodes } from "./survey.ts";

export interface NodeReport {
  name: string;
  standing: Standing;
  matches: number;
  idle: number;
  /** Whether compaction would begin on it now. */
  isChosen: boolean;
  /** What keeps it from being empty. */
  heldBy: string;
}

/** For `regatta nodes` and the dashboard. */
export function reportNodes(inventory: Inventory & { servers: GameServer[] }): NodeReport[] {
  const surveys = surveyNodes(inventory);
  const verdicts = new Map(planCompaction(surveys).map((verdict) => [verdict.node, verdict]));
  const obstacles = new Map<string | undefined, string>();
  for (const server of inventory.servers) {
    const obstacle = server.metadata.annotations?.[Annotation.waitingFor];
    if (obstacle) obstacles.set(fleetKeyOf(server), obstacle);
  }
  return surveys.map((survey) => {
    const { node, standing, tenants } = survey;
    const verdict = verdicts.get(node.metadata.name);
    const matches = tenants.filter(({ isMatch }) => isMatch).length;
    return {
      name: node.metadata.name,
      standing,
      matches,
      idle: tenants.length - matches,
      isChosen: verdict?.action === "start",
      heldBy: standing === "open" ? (verdict?.reason ?? "") : holdUps(survey, obstacles).join("; "),
    };
  });
}

function holdUps({ tenants }: NodeSurvey, obstacles: ReadonlyMap<string | undefined, string>): string[] {
  const counts = new Map<string, number>();
  for (const { server, isMatch } of tenants) {
    const obstacle = obstacles.get(fleetKeyOf(server));
    const idle = obstacle ? `whose replacement cannot start (${obstacle})` : "being replaced";
    const why = isMatch ? "in play" : setOf(server) ? idle : "outside any fleet, for you to delete";
    counts.set(why, (counts.get(why) ?? 0) + 1);
  }
  return Array.from(counts, ([why, count]) => `${count} ${why}`);
}
