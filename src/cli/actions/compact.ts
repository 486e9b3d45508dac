import { planCompaction } from "../../disruption/compaction-plan.ts";
import { surveyNodes } from "../../disruption/survey.ts";
import { Fleets } from "../../resources/kinds.ts";
import { withMetadata } from "../../resources/meta.ts";
import { usageError } from "../exit.ts";
import { takeInventory } from "../inventory.ts";
import type { ApiOptions, OutputOptions } from "../options.ts";
import { isDataFormat, printData } from "../output.ts";
import { connect } from "../session.ts";
import { Table } from "../table.ts";
import { labelOf, parseOneTarget } from "../targets.ts";
import { print } from "../terminal.ts";

const ALLOWED = { annotations: { "regatta/compaction": "true" } };

export async function compact(
  words: string[],
  options: ApiOptions & OutputOptions & { dryRun?: boolean },
): Promise<void> {
  if (words.length === 0 && !options.dryRun)
    throw usageError("name a fleet, or add --dry-run to see the plan");
  const session = await connect(options);
  const { store, namespace } = session;
  const named = await Promise.all(
    words.map((word) => store.get(Fleets, { namespace, name: parseOneTarget([word], [Fleets]).name })),
  );
  const spread = named.find(({ spec }) => spec.scheduling === "Distributed");
  if (spread)
    throw new Error(
      `${labelOf(Fleets, spread.metadata.name)} is Distributed, and only Packed fleets are compacted`,
    );

  if (!options.dryRun) {
    for (const { metadata } of named) {
      await store.patch(Fleets, metadata, { metadata: ALLOWED });
      print(`${labelOf(Fleets, metadata.name)} allows compaction`);
    }
    return;
  }
  const inventory = await takeInventory(session);
  const fleets = [...inventory.fleets, ...named.map((fleet) => withMetadata(fleet, ALLOWED))];
  const verdicts = planCompaction(surveyNodes({ ...inventory, fleets }));
  if (isDataFormat(options.output)) return printData(verdicts, options.output);
  print(
    new Table().format([
      ["NODE", "ACTION", "REASON"],
      ...verdicts.map(({ node, action, reason }) => [node, action, reason]),
    ]),
  );
}
