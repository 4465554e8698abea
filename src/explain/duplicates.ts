/** Finds triangles with the same three corners, in any order, by a hash table. */
export class DuplicateFinder {
  private readonly words: Int32Array;
  /** Two words for each place: 1 plus a triangle, or 0 if the place is free, and then that triangle's hash. */
  private readonly table: Int32Array;
  private readonly shift: number;

  /** Nine floats a triangle. */
  constructor(private readonly floats: Float32Array) {
    this.words = new Int32Array(floats.buffer, floats.byteOffset, floats.length);
    this.shift = Math.clz32(floats.length / 9) - 1;
    this.table = new Int32Array(2 ** (33 - this.shift));
  }

  /** Whether an earlier call was given the same corners. */
  isRepeat(triangle: number): boolean {
    const { table } = this;
    const hash =
      (this.hashCorner(9 * triangle) +
        this.hashCorner(9 * triangle + 3) +
        this.hashCorner(9 * triangle + 6)) |
      0;
    let place = 2 * (hash >>> this.shift);
    for (; table[place] !== 0; place = (place + 2) % table.length) {
      const other = table[place] - 1;
      if (
        table[place + 1] === hash &&
        this.hasCornersOf(triangle, other) &&
        this.hasCornersOf(other, triangle)
      )
        return true;
    }
    table[place] = triangle + 1;
    table[place + 1] = hash;
    return false;
  }

  private hashCorner(start: number): number {
    let hash = 0;
    for (let at = start; at < start + 3; at++) {
      // 0 and -0 are one place, with different bits.
      hash = Math.imul(hash ^ (this.floats[at] === 0 ? 0 : this.words[at]), 0x9e3779b1);
      hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
      hash ^= hash >>> 13;
    }
    return hash;
  }

  private hasCornersOf(triangle: number, other: number): boolean {
    const { floats } = this;
    const isSame = (a: number, b: number): boolean =>
      floats[a] === floats[b] && floats[a + 1] === floats[b + 1] && floats[a + 2] === floats[b + 2];
    return [0, 3, 6].every((theirs) =>
      [0, 3, 6].some((own) => isSame(9 * triangle + own, 9 * other + theirs)),
    );
  }
}
