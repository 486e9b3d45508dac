import { messageOf } from "../../support/log.ts";
import { budgets, certificates, rights, webhooks } from "../doctor/cluster-checks.ts";
import { type Check, fault, type Finding, type Patient } from "../doctor/finding.ts";
import { ports, stalledFleets, takeover } from "../doctor/fleet-checks.ts";
import { examine } from "../doctor/patient.ts";
import type { ApiOptions, OutputOptions } from "../options.ts";
import { isDataFormat, printData } from "../output.ts";
import { connect } from "../session.ts";
import { Table } from "../table.ts";
import { plural, print } from "../terminal.ts";

const ON_KUBERNETES = { certificates, webhooks, budgets, rights, ports };

const CHECKS: Record<Patient["product"], Record<string, Check>> = {
  "one machine": { ports, fleets: stalledFleets },
  Regatta: { ...ON_KUBERNETES, fleets: stalledFleets },
  Agones: { ...ON_KUBERNETES, takeover },
};

export async function doctor(
  options: ApiOptions & OutputOptions & { systemNamespace: string },
): Promise<void> {
  const patient = await examine(await connect(options), options.systemNamespace);
  const findings: (Finding & { topic: string })[] = [];
  for (const [topic, check] of Object.entries(CHECKS[patient.product])) {
    try {
      for await (const finding of check(patient)) findings.push({ topic, ...finding });
    } catch (error) {
      findings.push({ topic, ...fault(`could not be checked: ${messageOf(error)}`) });
    }
  }
  if (isDataFormat(options.output)) printData({ product: patient.product, findings }, options.output);
  else
    print(
      `Installed: ${patient.product}\n${new Table().format(findings.map(({ level, topic, text }) => [level, topic, text]))}`,
    );
  const faults = findings.filter(({ level }) => level === "fault").length;
  if (faults > 0) throw new Error(`${plural(faults, "fault")} found`);
}
