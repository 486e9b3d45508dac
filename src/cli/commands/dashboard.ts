import { apiCommand, portNumber } from "../options.ts";

export const dashboard = apiCommand("dashboard")
  .summary("serve the dashboard for any installation, with your own credentials")
  .description("Serves the dashboard on 127.0.0.1 and prints a link that logs one browser tab in.")
  .option("--port <port>", "where to listen; 0 takes a free port", portNumber, 0)
  .action(async (options) => (await import("../actions/dashboard.ts")).dashboard(options));
