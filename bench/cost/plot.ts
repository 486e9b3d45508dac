export interface Series {
  name: string;
  colour: string;
  values: number[];
}

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [860, 340, 44, 56, 30];

/** Nodes over time, as an SVG. */
export function plot(title: string, series: Series[], hours: number): string {
  const top = Math.ceil(Math.max(...series.flatMap(({ values }) => values)) / 10) * 10;
  const x = (share: number) => (LEFT + share * (WIDTH - LEFT - 24)).toFixed(1);
  const y = (nodes: number) => (HEIGHT - BOTTOM - (nodes / top) * (HEIGHT - BOTTOM - TOP)).toFixed(1);
  const fifths = [0, 1, 2, 3, 4, 5].map((i) => (top * i) / 5);
  const ticks = Array.from({ length: Math.floor(hours / 6) + 1 }, (_, i) => i * 6);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="12" fill="#334">`,
    `<rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/><text x="${LEFT}" y="20" font-size="14" font-weight="bold">${title}</text>`,
    ...fifths.map(
      (nodes) =>
        `<path d="M${x(0)} ${y(nodes)}H${x(1)}" stroke="#e3e6ea"/><text x="${LEFT - 8}" y="${y(nodes)}" dy="4" text-anchor="end">${nodes}</text>`,
    ),
    ...ticks.map(
      (hour) => `<text x="${x(hour / hours)}" y="${HEIGHT - 10}" text-anchor="middle">${hour} h</text>`,
    ),
    ...series.flatMap(({ name, colour, values }, i) => [
      `<polyline fill="none" stroke="${colour}" stroke-width="1.6" points="${values.map((nodes, at) => `${x(at / values.length)},${y(nodes)}`).join(" ")}"/>`,
      `<text x="${LEFT + i * 190}" y="40" fill="${colour}">━ ${name}</text>`,
    ]),
    "</svg>\n",
  ].join("\n");
}
