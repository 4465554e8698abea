/**
 * The sine of an angle in degrees, exact at right angles. The language leaves the last bit of `Math.sin`
 * to the engine, and a scene must have the same bits everywhere, so this uses arithmetic alone.
 */
export function sinDegrees(degrees: number): number {
  const reduced = degrees % 360;
  const quarters = Math.round(reduced / 90);
  const x = (reduced - 90 * quarters) * (Math.PI / 180);
  const isCosine = (quarters & 1) === 1;

  // Taylor's series by Horner's rule. Within 45 degrees of zero, ten terms exhaust a double.
  let sum = 1;
  for (let n = isCosine ? 18 : 19; n > 1; n -= 2) sum = 1 - (sum * x * x) / (n * (n - 1));
  const value = isCosine ? sum : x * sum;
  return quarters & 2 ? 0 - value : value;
}

export function cosDegrees(degrees: number): number {
  return sinDegrees((degrees % 360) + 90);
}
