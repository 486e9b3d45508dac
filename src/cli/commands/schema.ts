import { Command } from "commander";
import { examples } from "../options.ts";

export const schema = new Command("schema")
  .summary("print the JSON Schema of manifests, for editors")
  .description("Prints one JSON Schema for all of Regatta's kinds, which gives editors completion and help.")
  .addHelpText("after", examples("regatta schema > regatta.schema.json"))
  .action(async () => {
    const { editorSchema } = await import("../manifests/editor-schema.ts");
    (await import("../output.ts")).printData(editorSchema(), "json");
  });
