// Holds answers against what is stored. A figure from a run that fails here is worth nothing, so it throws.
import type { GameServer } from "../src/resources/gameserver.ts";
import type { Answer } from "./fronts.ts";

/**
 * Each answer must describe an Allocated server, and each server must have been given out exactly as often as
 * it says: once, or with `counter`, as often as that counts.
 */
export function audit(answers: Answer[], stored: GameServer[], counter?: string): void {
  const servers = new Map(stored.map((server) => [server.metadata.name, server.status]));
  const given = new Map<string, number>();
  for (const { gameServerName: name, address, ports } of answers) {
    const status = servers.get(name);
    if (status?.state !== "Allocated")
      throw new Error(`${name} was given out but is ${status?.state ?? "gone"}`);
    if (address !== status.address || ports?.[0]?.port !== status.ports?.[0]?.port) {
      throw new Error(`${name} was given out with another address than the stored one`);
    }
    given.set(name, (given.get(name) ?? 0) + 1);
  }
  for (const [name, { state, counters }] of servers) {
    const recorded = Number(counter ? counters?.[counter]?.count : state === "Allocated");
    const count = given.get(name) ?? 0;
    if (count !== recorded) throw new Error(`${name} was given out ${count} times but records ${recorded}`);
  }
}
