// Seeded days of players.
import type { Random } from "../../src/support/clock.ts";

export const DAY_S = 86_400;

export interface FleetShape {
  name: string;
  /** CPUs for each server. */
  cpu: number;
  /** Matches in play at the top of the daily wave. */
  peak: number;
  /** The bottom of the wave, as a share of that. */
  trough: number;
  peakHour: number;
  medianMinutes: number;
  /** The sigma of the log-normal match length. Near 1, some matches last hours. */
  spread: number;
  spikesPerDay: number;
  buffer: number;
}

export interface Shape {
  name: string;
  nodeCpus: number;
  fleets: FleetShape[];
}

export interface Arrival {
  atS: number;
  fleet: number;
  lengthS: number;
}

const SPIKE_S = 1800;
const SPIKE_HEIGHT = 0.5;
const MATCH_MAX_S = 8 * 3600;

const normal = (random: Random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** In order of time. Every policy gets the very same players. */
export function arrivalsOf({ fleets }: Shape, days: number, random: Random): Arrival[] {
  return fleets
    .flatMap(({ peak, trough, peakHour, medianMinutes, spread, spikesPerDay }, fleet) => {
      const spikes = Array.from({ length: Math.round(spikesPerDay * days) }, () => random() * days * DAY_S);
      const peakRate = peak / (medianMinutes * 60 * Math.exp(spread ** 2 / 2));
      const levelAt = (atS: number) => {
        const wave = (1 + Math.cos(2 * Math.PI * (atS / DAY_S - peakHour / 24))) / 2;
        const spike = Math.max(0, ...spikes.map((middle) => 1 - Math.abs(atS - middle) / SPIKE_S));
        return (trough + (1 - trough) * wave) * (1 + SPIKE_HEIGHT * spike);
      };
      const arrivals: Arrival[] = [];
      // Drawn at the highest rate and thinned to the rate of the moment.
      for (let atS = 0; (atS -= Math.log(1 - random()) / (peakRate * (1 + SPIKE_HEIGHT))) < days * DAY_S;) {
        if (random() * (1 + SPIKE_HEIGHT) > levelAt(atS)) continue;
        arrivals.push({
          atS,
          fleet,
          lengthS: Math.min(MATCH_MAX_S, medianMinutes * 60 * Math.exp(spread * normal(random))),
        });
      }
      return arrivals;
    })
    .sort((a, b) => a.atS - b.atS);
}

/** A game of several modes. The seed decides their sizes, match lengths and rhythms. */
export function drawShape(seed: number, random: Random): Shape {
  const between = (low: number, high: number) => low + random() * (high - low);
  const fleets = Array.from({ length: Math.floor(between(2, 7)) }, (_, i): FleetShape => {
    const peak = Math.round(between(200, 500) / (i + 1) ** 1.3);
    const isLongTailed = random() < 0.5;
    return {
      name: `mode-${i}`,
      cpu: random() < 0.7 ? 1 : 2,
      peak,
      trough: between(0.1, 0.4),
      peakHour: between(18, 23),
      medianMinutes: isLongTailed ? between(15, 40) : between(5, 15),
      spread: isLongTailed ? between(0.7, 1) : between(0.2, 0.4),
      spikesPerDay: Math.floor(between(0, 3)),
      buffer: Math.max(8, Math.round(peak * between(0.1, 0.25))),
    };
  });
  return { name: `shape ${seed}`, nodeCpus: random() < 0.5 ? 16 : 32, fleets };
}
