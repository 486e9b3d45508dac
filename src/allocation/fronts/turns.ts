/**
 * Lets `perTurn` callers go on in each turn of the event loop, in order. One read of a connection can bring hundreds
 * of requests. Taken all at once, they would be worked on, then stored, then answered, and each step would idle
 * during the others.
 */
export function takingTurns(perTurn: number): () => Promise<void> | undefined {
  const waiting: (() => void)[] = [];
  let begun = 0;

  function nextTurn(): void {
    const group = waiting.splice(0, perTurn);
    begun = group.length;
    for (const begin of group) begin();
    if (begun > 0) setImmediate(nextTurn);
  }

  return () => {
    if (begun++ === 0) setImmediate(nextTurn);
    return begun > perTurn ? new Promise((begin) => waiting.push(begin)) : undefined;
  };
}
