// One seeded run under faults. It throws if a promise is broken at any step, or if the world does not settle.
import { Fleets, GameServerSets, Nodes } from "../../src/resources/kinds.ts";
import { isInUse, isLive } from "../../src/resources/states.ts";
import { sleep } from "../../src/support/clock.ts";
import { NO_FAULTS } from "./process.ts";
import { inFleet, World } from "./world.ts";

const CHAOS_MS = 20_000;
const SETTLE_MS = 300_000;
const ANSWER_TIMEOUT_MS = 4000;
const SEATS = 4;
const STAMP = "agones.dev/last-allocated";
const FLEETS = ["duel", "lobby"];

class Chaos {
  broken = [];
  /** Servers that may end, or that may go back to Ready, with a match on them. */
  mayEnd = new Set();
  mayReset = new Set();
  lostNodes = new Set();
  /** Each stored allocation of a whole server, by its stamp and by the request that it was for. */
  stamps = new Set();
  serversByRequest = new Map();
  handedOut = new Set();
  seats: { player: string; name: string }[] = [];
  pending = 0;
  serial = 0;

  constructor(world) {
    this.world = world;
    this.allocators = [world.allocator, world.startAllocator()];
    world.afterEveryWrite((before, after) => this.checkWrite(before, after));
  }

  pick(items) {
    return items[Math.floor(this.world.random() * items.length)];
  }

  later(maxMs, action) {
    this.pending++;
    this.world.clock.after(
      this.world.random() * maxMs,
      () => void Promise.resolve(action()).finally(() => this.pending--),
    );
  }

  checkWrite(before, after) {
    if (
      after?.status.state === "Allocated" &&
      before?.metadata.annotations[STAMP] !== after.metadata.annotations[STAMP]
    ) {
      this.noteAllocation(before, after);
    }
    if (!before || !isInUse(before)) return;
    const { name } = before.metadata;
    if (after && after.status.nodeName !== before.status.nodeName)
      this.broken.push(`the match on ${name} changed its node`);
    // The match went with its node.
    if (this.lostNodes.has(before.status.nodeName)) return;
    if (!after || !isLive(after)) {
      if (!this.mayEnd.has(name)) {
        this.broken.push(
          `the match on ${name} was ended: ${after?.metadata.annotations["status.regatta/end-cause"] ?? "deleted"}`,
        );
      }
    } else if (
      before.status.state === "Allocated" &&
      after.status.state !== "Allocated" &&
      !this.mayReset.delete(name)
    ) {
      this.broken.push(`the match on ${name} was overwritten with ${after.status.state}`);
    }
  }

  noteAllocation(before, { metadata: { name, annotations }, status }) {
    const { request } = annotations;
    this.stamps.add(annotations[STAMP]);
    if (!isLive(before)) this.broken.push(`${name} was allocated while ${before.status.state}`);
    if (status.lists) return;
    if (before.status.state === "Allocated") this.broken.push(`${name} was allocated on top of its match`);
    const earlier = this.serversByRequest.get(request);
    if (earlier && !this.lostNodes.has(earlier.node))
      this.broken.push(`request ${request} took both ${earlier.name} and ${name}`);
    this.serversByRequest.set(request, { name, node: status.nodeName });
  }

  /** Gives undefined if no answer came. */
  async ask(spec) {
    const answer = this.world.request(spec, { allocator: this.pick(this.allocators) }).catch(() => undefined);
    return Promise.race([answer, sleep(this.world.clock, ANSWER_TIMEOUT_MS)]);
  }

  /** A request with a key is sent twice at once, and repeated until it is answered. */
  async askOnce(spec, id) {
    if (this.world.random() < 0.5) return this.ask({ ...spec, metadata: { annotations: { request: id } } });
    const keyed = { ...spec, metadata: { annotations: { request: id, "regatta/idempotency-key": id } } };
    for (;;) {
      const answers = await Promise.all([this.ask(keyed), this.ask(keyed)]);
      const given = answers.filter((answer) => answer?.state === "Allocated");
      if (new Set(given.map(({ gameServerName }) => gameServerName)).size > 1)
        this.broken.push(`key ${id} gave two servers`);
      if (given[0] || answers.every(Boolean)) return given[0];
      await sleep(this.world.clock, 200);
    }
  }

  async playDuel() {
    const answer = await this.askOnce({ selectors: [inFleet("duel")] }, `duel-${this.serial++}`);
    if (answer?.state !== "Allocated") return;
    const { gameServerName: name, metadata } = answer;
    const stamp = metadata.annotations[STAMP];
    if (!this.stamps.has(stamp)) this.broken.push(`${name} was handed out before that was stored`);
    if (this.handedOut.has(stamp)) this.broken.push(`${name} was handed out twice`);
    this.handedOut.add(stamp);
    this.later(4000, () => this.finishMatch(name, stamp));
  }

  async finishMatch(name, stamp) {
    const game = this.world.game(name);
    if (!game) return;
    // A game acts on what its watch has shown it. One whose node is lost first is never shown anything.
    const seen = await Promise.race([game.sdk.stored(), sleep(this.world.clock, ANSWER_TIMEOUT_MS)]);
    if (seen?.metadata.annotations[STAMP] !== stamp)
      return this.later(500, () => this.finishMatch(name, stamp));
    const reuses = this.world.random() < 0.6;
    (reuses ? this.mayReset : this.mayEnd).add(name);
    void game.sdk[reuses ? "ready" : "shutdown"]();
  }

  async takeSeat() {
    const player = `player-${this.serial++}`;
    const lists = { players: { minAvailable: 1 } };
    const selectors = [
      inFleet("lobby", { lists, gameServerState: "Allocated" }),
      inFleet("lobby", { lists }),
    ];
    const answer = await this.askOnce({ selectors, lists: { players: { addValues: [player] } } }, player);
    if (answer?.state === "Allocated") this.seats.push({ player, name: answer.gameServerName });
  }

  /** An idle game holds itself for a moment. Allocations race with that, and with the reservation's end. */
  reserve() {
    const server = this.pick(this.world.servers("duel", "Ready"));
    const game = server && this.world.game(server.metadata.name);
    void game?.sdk
      .stored()
      .then(({ status }) => status.state === "Ready" && game.sdk.reserve(1).catch(() => {}));
  }

  disturb() {
    const { world } = this;
    const node = this.pick([...world.observer.mirror(Nodes).values()]).metadata.name;
    const restart = (process, start) => {
      process.crash();
      return start();
    };
    this.pick([
      () => world.scale(this.pick(FLEETS), Math.floor(world.random() * 8)),
      () => world.scale("duel", Math.floor(world.random() * 8)),
      () => world.setImage(this.pick(FLEETS), this.pick(["v1", "v2", "v3", "crash", "hang"])),
      () => (world.leader = restart(world.leader, () => world.startLeader())),
      () => {
        const deposed = world.leader;
        world.leader = world.startLeader();
        this.later(5000, () => deposed.crash());
      },
      () => this.allocators.push(restart(this.allocators.shift(), () => world.startAllocator())),
      () => {
        void world.cordon(node);
        this.later(6000, () => world.cordon(node, false).catch(() => {}));
      },
      async () => {
        if (this.lostNodes.size > 0) return;
        this.lostNodes.add(node);
        await world.addNode("spare");
        await world.loseNode(node);
      },
      () => {
        const process = this.pick([
          world.leader,
          ...this.allocators,
          ...Array.from(world.games.values(), (game) => game.process),
        ]);
        process.skewMs += (world.random() - 0.5) * 120_000;
      },
      () => {
        world.setStoreDown(true);
        this.later(3000, () => world.setStoreDown(false));
      },
    ])();
  }

  /** What must hold once faults have stopped. Gives what does not. */
  async unsettled() {
    const { world } = this;
    for (const name of FLEETS) {
      const { spec, status } = await world.get(Fleets, name);
      const servers = world.servers(name);
      const idle = servers.filter((server) => !isInUse(server));
      const isRight = ({ status, spec }) =>
        status.state === "Ready" && spec.template.spec.containers[0].image === "final";
      if (!idle.every(isRight) || idle.length !== Math.max(0, spec.replicas - (servers.length - idle.length)))
        return `${name} is not at its size`;
      if (status.replicas !== servers.length || status.readyReplicas !== idle.length)
        return `the status of ${name} is stale`;
    }
    const { items: sets } = await world.store.list(GameServerSets);
    const holds = (set) =>
      world.servers().some(({ metadata }) => metadata.ownerReferences[0].uid === set.metadata.uid);
    if (sets.filter((set) => !holds(set)).length > FLEETS.length) return "an empty old set is left";
    return world.games.size === world.servers().length ? undefined : "Pods and servers do not pair up";
  }

  checkSeats() {
    const seated = this.world.servers("lobby").flatMap(({ status }) => status.lists.players.values);
    if (new Set(seated).size < seated.length) this.broken.push("a player has two seats");
    for (const { player, name } of this.seats) {
      const server = this.world.server(name);
      if (server && !server.status.lists.players.values.includes(player))
        this.broken.push(`${player} lost a seat on ${name}`);
    }
  }
}

export async function runChaos(seed, sabotage?) {
  const world = await World.start({ seed, sabotage });
  const annotations = { "regatta/compaction": "true" };
  await world.fleet("duel", 5, { annotations });
  await world.fleet("lobby", 3, { annotations, server: { lists: { players: { capacity: SEATS } } } });
  const chaos = new Chaos(world);
  const level = world.random() * 0.1;
  world.faults = {
    refusal: level / 2,
    lostAnswer: level,
    stall: level,
    watchBreak: level / 2,
    watchExpiry: level / 5,
    watchStall: level,
  };
  const times = (count, action) => Array.from({ length: count }, () => chaos.later(CHAOS_MS, action));
  times(30, () => chaos.playDuel());
  times(6, () => Promise.all([chaos.takeSeat(), chaos.takeSeat(), chaos.takeSeat()]));
  times(15, () => chaos.reserve());
  times(20, () => chaos.disturb());

  const isBroken = () => chaos.broken.length > 0 || world.errors.length > 0;
  await world.clock.run(CHAOS_MS, isBroken);
  world.faults = NO_FAULTS;
  for (const name of FLEETS) await world.setImage(name, "final");
  let fault = "requests are still open";
  for (let waitedMs = 0; fault && waitedMs < SETTLE_MS && !isBroken(); waitedMs += 2000) {
    await world.clock.run(2000, isBroken);
    if (chaos.pending === 0) fault = await chaos.unsettled();
  }
  chaos.checkSeats();
  const [first] = [...chaos.broken, ...world.errors.map((error) => JSON.stringify(error)), fault].filter(
    Boolean,
  );
  if (first) throw new Error(`seed ${seed}: ${first}\n${JSON.stringify(world.census())}`);
  return {
    matches: chaos.handedOut.size,
    seats: chaos.seats.length,
    version: (await world.store.list(Nodes)).resourceVersion,
  };
}
