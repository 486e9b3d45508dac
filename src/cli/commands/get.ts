import { examples, outputOption, selectingCommand } from "../options.ts";

export const get = selectingCommand("get")
  .summary("list fleets, servers and more")
  .description(
    "Lists objects: fleets, gameservers (gs), gameserversets (gss), fleetautoscalers (fas), " +
      "gameserverallocationpolicies (gsap), pods, nodes, namespaces or events. With no kind, fleets and servers.",
  )
  .argument("[objects...]", "KIND[,KIND] [NAME...], or KIND/NAME...")
  .option("-A, --all-namespaces", "look in every namespace")
  .option("-w, --watch", "keep printing changes")
  .option("--no-headers", "leave out the row of column names")
  .addOption(outputOption("name", "wide"))
  .addHelpText(
    "after",
    examples(
      "regatta get gs -l agones.dev/fleet=guess --watch",
      "regatta get gs --field-selector status.state=Allocated",
      "regatta get fleet/guess -o yaml",
    ),
  )
  .action(async (words, options) => (await import("../actions/get.ts")).get(words, options));
