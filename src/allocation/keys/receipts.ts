// A receipt on a server proves that an allocation landed. It is needed only until the key's own record says so.
import type { GameServer } from "../../resources/gameserver.ts";
import { Annotation } from "../../resources/names.ts";

const RECEIPTS_MAX = 1000;

export function withReceipt(receipts: string | undefined, receipt: string): string {
  return [...(receipts?.split(" ") ?? []), receipt].slice(-RECEIPTS_MAX).join(" ");
}

export function holdsReceipt({ metadata, status }: GameServer, receipt: string): boolean {
  return (
    status.state === "Allocated" &&
    (metadata.annotations?.[Annotation.keyReceipts]?.split(" ").includes(receipt) ?? false)
  );
}
