/** The 95% Wilson score interval of a share. Unlike the normal approximation, it holds at 0 and at all. */
export function shareInterval(hits: number, samples: number): [low: number, high: number] {
  if (samples === 0) return [0, 1];
  const z = 1.96;
  const centre = hits + z ** 2 / 2;
  const spread = z * Math.sqrt((hits * (samples - hits)) / samples + z ** 2 / 4);
  const scale = samples + z ** 2;
  return [Math.max(0, (centre - spread) / scale), Math.min(1, (centre + spread) / scale)];
}
