import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Where `regatta up` keeps its state, and where the other commands look for it, unless told otherwise. */
export function defaultDataDir(): string {
  return process.env.REGATTA_DATA_DIR || join(homedir(), ".regatta");
}

/** The layout of a data folder. */
export function dataFolder(dir: string = defaultDataDir()) {
  const root = resolve(dir);
  return {
    root,
    kubeconfig: join(root, "kubeconfig"),
    /** The journal of stored objects. */
    store: join(root, "store"),
    /** Authorities and server certificates. Nothing in it is for handing out. */
    pki: join(root, "pki"),
    /** What a matchmaker needs: `ca.crt`, `client.crt` and `client.key`. */
    allocator: join(root, "allocator"),
    /** The host process's settings, identity and log. */
    host: join(root, "host"),
    /** A folder for each Pod, with the record of its processes and their logs. */
    pods: join(root, "pods"),
  };
}

export type DataFolder = ReturnType<typeof dataFolder>;
