import { planCompaction } from "../../disruption/compaction-plan.ts";
import { reportNodes } from "../../disruption/node-report.ts";
import { surveyNodes } from "../../disruption/survey.ts";
import { takeInventory } from "../inventory.ts";
import type { ApiOptions, OutputOptions } from "../options.ts";
import { isDataFormat, printData } from "../output.ts";
import { connect } from "../session.ts";
import { Table } from "../table.ts";
import { print } from "../terminal.ts";

export async function nodes(options: ApiOptions & OutputOptions): Promise<void> {
  const inventory = await takeInventory(await connect(options));
  const verdicts = new Map(planCompaction(surveyNodes(inventory)).map((verdict) => [verdict.node, verdict]));
  const reports = reportNodes(inventory.nodes, inventory.servers).map((report) => {
    const { action, reason = "" } = verdicts.get(report.name) ?? {};
    return {
      ...report,
      isChosen: action === "start",
      heldBy: report.standing === "open" ? reason : report.heldBy,
    };
  });
  if (isDataFormat(options.output)) return printData(reports, options.output);
  const rows = reports.map(({ name, standing, matches, idle, heldBy }) => [
    name,
    standing,
    String(matches),
    String(idle),
    heldBy,
  ]);
  print(new Table().format([["NAME", "STANDING", "MATCHES", "IDLE", "HELD UP BY"], ...rows]));
}
