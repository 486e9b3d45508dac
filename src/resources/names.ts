// Keys and names that clients, games and Agones' own sidecars rely on.

export const Label = {
  fleet: "agones.dev/fleet",
  set: "agones.dev/gameserverset",
  gameServer: "agones.dev/gameserver",
  role: "agones.dev/role",
  safeToEvict: "agones.dev/safe-to-evict",
  /** On a Node that stands alone: what leaves it has nowhere else to go. */
  onlyNode: "regatta/only-node",
} as const;

export const Annotation = {
  sdkVersion: "agones.dev/sdk-version",
  container: "agones.dev/container",
  devAddress: "agones.dev/dev-address",
  erroredAt: "agones.dev/errored-at",
  lastAllocated: "agones.dev/last-allocated",
  readyContainerId: "agones.dev/ready-container-id",
  passthroughPorts: "agones.dev/container-passthrough-port-assignment",
  autoscalerSafeToEvict: "cluster-autoscaler.kubernetes.io/safe-to-evict",
  /** When the game container started. Written only if the game's own liveness probe displaces ours. */
  gameStarted: "status.regatta/game-started",
  /** Why a server left service: an `EndCause`, a colon, then the details. */
  endCause: "status.regatta/end-cause",
  /** The SDK server's last write, by which it tells whether one whose answer was lost has landed. */
  sdkReceipt: "status.regatta/sdk-receipt",
  /** What keeps a server from starting: a reason, a colon, then the details. */
  waitingFor: "status.regatta/waiting-for",
  /** The limits that the current allocation came with, as JSON. */
  terms: "status.regatta/terms",
  /** A token for each allocation with an idempotency key that the server holds. */
  keyReceipts: "status.regatta/key-receipts",
  /** Tells a match in play that its node is being drained. */
  draining: "status.regatta/draining",
  /** On a match whose Pod is being deleted, which is then allocated no more. */
  podEnding: "status.regatta/pod-ending",
  /** On a set: the template that its Fleet had before, as JSON. */
  previousTemplate: "status.regatta/previous-template",
  /** On a Node that stands alone: its port ranges, as JSON. */
  portRanges: "status.regatta/port-ranges",
  /** What a game sets, as `SetAnnotation("claimed", …)`, to confirm its match. */
  claimed: "agones.dev/sdk-claimed",
  /** Names the counter or list that holds a server's rooms. */
  readyWhenEmpty: "regatta/ready-when-empty",
} as const;

/** What the SDK puts in front of a game's label and annotation keys. */
export const SDK_KEY_PREFIX = "agones.dev/sdk-";

export const FINALIZER = "agones.dev/controller";
export const LEGACY_FINALIZER = "agones.dev";

export const GAME_POD_ROLE = "gameserver";
export const SIDECAR_CONTAINER = "agones-gameserver-sidecar";
export const SIDECAR_PROBE_PORT = 8080;
export const SDK_GRPC_PORT = 9357;
export const SDK_HTTP_PORT = 9358;
export const DEFAULT_PORT_RANGE = "default";
