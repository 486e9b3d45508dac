import { reportNodes } from "../../disruption/node-report.ts";
import { takeInventory } from "../inventory.ts";
import type { ApiOptions, OutputOptions } from "../options.ts";
import { isDataFormat, printData } from "../output.ts";
import { connect } from "../session.ts";
import { Table } from "../table.ts";
import { print } from "../terminal.ts";

export async function nodes(options: ApiOptions & OutputOptions): Promise<void> {
  const reports = reportNodes(await takeInventory(await connect(options)));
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
