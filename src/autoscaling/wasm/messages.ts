export interface Plugin {
  module: Uint8Array;
  config: Record<string, string>;
}

export type Request = ({ kind: "load" } & Plugin) | { kind: "call"; name: string; input: string };

export interface Reply {
  /** After "failed" the instance can be called again. After "crashed" its state cannot be trusted. */
  outcome: "done" | "failed" | "crashed";
  /** The output, or what went wrong. */
  text: string;
  printed?: string;
}
