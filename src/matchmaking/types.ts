// The package's public types. They import nothing, so that they stand alone in its declarations.

/** A number while that is exact, and a bigint beyond. */
export type Int64 = number | bigint;

export interface AllocatorOptions {
  /** The allocator service, such as `https://allocator.example.com`. */
  url: string | URL;
  /** PEM text: the authority to trust, and this client's certificate and key. */
  tls?: {
    ca?: string | Uint8Array;
    cert?: string | Uint8Array;
    key?: string | Uint8Array;
    serverName?: string;
  };
  /** Default `default`. */
  namespace?: string;
  /** Default 6. Set 1 against Agones, which has no idempotency keys and could allocate once for each attempt. */
  attempts?: number;
  /** For each attempt, on top of the request's `waitMs`. Default 10 seconds. */
  timeoutMs?: number;
}

export interface Room {
  minAvailable?: Int64;
  /** 0 means no limit. */
  maxAvailable?: Int64;
}

/** A server matches when all the parts do. */
export interface Selector {
  fleet?: string;
  matchLabels?: Record<string, string>;
  matchExpressions?: {
    key: string;
    operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
    values?: string[];
  }[];
  /** Default Ready. Allocated joins a match that is in play. */
  gameServerState?: "Ready" | "Allocated";
  counters?: Record<string, Room & { minCount?: Int64; maxCount?: Int64 }>;
  lists?: Record<string, Room & { containsValue?: string }>;
}

export interface AllocationRequest {
  /** In order of preference. */
  selectors: [Selector, ...Selector[]];
  /** Names this request, as a match's ID does, so that repeating it gives the same server. Default: a new UUID. */
  idempotencyKey?: string;
  /** With no server free, how long to wait for one. */
  waitMs?: number;
  namespace?: string;
  scheduling?: "Packed" | "Distributed";
  priorities?: { type: "Counter" | "List"; key: string; order?: "Ascending" | "Descending" }[];
  /** Put on the server, where its game can read them. */
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  counters?: Record<string, { action?: "Increment" | "Decrement"; amount?: Int64; capacity?: Int64 }>;
  lists?: Record<string, { addValues?: string[]; deleteValues?: string[]; capacity?: Int64 }>;
  multiClusterSetting?: { enabled: boolean; policySelector?: { matchLabels?: Record<string, string> } };
}

export interface Allocated {
  state: "Allocated";
  gameServerName: string;
  address: string;
  ports: { name: string; port: number }[];
  addresses: { type: string; address: string }[];
  nodeName: string;
  /** `local`, or the endpoint of the cluster that answered. */
  source: string;
  labels: Record<string, string>;
  annotations: Record<string, string>;
  /** After the request's actions. */
  counters: Record<string, { count: Int64; capacity: Int64 }>;
  lists: Record<string, { values: string[]; capacity: Int64 }>;
}

export interface UnAllocated {
  state: "UnAllocated";
  /** Why no server matched. */
  message: string;
}
