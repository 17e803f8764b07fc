/** The 95% Wilson score interval of a share. Unlike the normal approximation, it holds at 0 and at all. */
export function shareInterval(hits: number, samples: number): [low: number, high: number] {
  if (samples === 0) return [0, 1];
  const z = 1.96;
  const centre = hits + z ** 2 / 2;
  const spread = z * Math.sqrt((hits * (samples - hits)) / samples + z ** 2 / 4);
  const scale = samples + z ** 2;
  return [Math.max(0, (centre - spread) / scale), Math.min(1, (centre + spread) / scale)];
}

export type Sample = readonly [hits: number, samples: number];

function logChoose(n: number, k: number): number {
  let sum = 0;
  for (let step = 1; step <= k; step++) sum += Math.log((n - k + step) / step);
  return sum;
}

/** Fisher's exact test, two-sided: the chance of two samples at least this far apart if their true share is the same. */
export function chanceOfGap([hits, samples]: Sample, [otherHits, otherSamples]: Sample): number {
  const total = hits + otherHits;
  const isLower = hits * otherSamples < otherHits * samples;
  const [low, size, otherSize] = isLower ? [hits, samples, otherSamples] : [otherHits, otherSamples, samples];
  let term = Math.exp(logChoose(size, low) + logChoose(otherSize, total - low) - logChoose(size + otherSize, total));
  let tail = 0;
  for (let at = low; at >= 0 && term > 0; at--) {
    tail += term;
    term *= (at * (otherSize - total + at)) / ((size - at + 1) * (total - at + 1));
  }
  return Math.min(1, 2 * tail);
}
