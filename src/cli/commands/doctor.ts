import { apiCommand, outputOption } from "../options.ts";

export const doctor = apiCommand("doctor")
  .summary("check an installation, or what a takeover from Agones would change")
  .description(
    "Checks certificates, webhooks, budgets, rights and port capacity. On Agones it also says what would differ under Regatta. It changes nothing, and exits with 1 if it finds a fault.",
  )
  .option("--system-namespace <name>", "where the chart is installed", "agones-system")
  .addOption(outputOption())
  .action(async (options) => (await import("../actions/doctor.ts")).doctor(options));
