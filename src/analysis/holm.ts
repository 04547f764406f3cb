/** Holm's adjusted p-values, in the order given. They keep the chance of any false finding at alpha. */
export function holm(values: readonly number[]): number[] {
  const adjusted = [...values];
  let floor = 0;
  for (const [rank, [at, p]] of [...values.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    floor = Math.max(floor, Math.min(1, (values.length - rank) * p));
    adjusted[at] = floor;
  }
  return adjusted;
}
