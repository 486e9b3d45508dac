import { chartFiles } from "./chart-files.ts";
import { crdFiles } from "./crds.ts";
import { referencePages } from "./reference.ts";

/** The text of every generated file, by path. */
export const generatedFiles = (): Record<string, string> => ({
  ...chartFiles(),
  ...crdFiles(),
  ...referencePages(),
});
