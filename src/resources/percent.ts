/** Reads `"25%"` as 25. Only whole shares from 1% to 99% are valid anywhere in the API. */
export function parsePercent(text: string): number | undefined {
  const percent = /^\d{1,3}%$/.test(text) ? Number.parseInt(text, 10) : 0;
  return percent >= 1 && percent <= 99 ? percent : undefined;
}
