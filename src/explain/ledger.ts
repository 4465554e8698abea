/** Wasted tests, by triangle. Instances can make billions of triangles, so pages are made as they are written. */

const PAGE_BITS = 10;
const PAGE_TRIANGLES = 1 << PAGE_BITS;

/** The triangles that were charged anything, largest sum first. */
export interface Charges {
  triangle: Int32Array;
  wastedTriangleTests: Float64Array;
  wastedNodeTests: Float64Array;
}

export class Ledger {
  /** Two sums for each triangle: its own tests, then those of nodes. */
  private readonly pages: (Float64Array | undefined)[];

  constructor(triangleCount: number) {
    this.pages = new Array((triangleCount >>> PAGE_BITS) + 1).fill(undefined);
  }

  addTriangleTest(triangle: number): void {
    this.pageOf(triangle)[placeOf(triangle)]++;
  }

  addNodeTests(triangle: number, tests: number): void {
    this.pageOf(triangle)[placeOf(triangle) + 1] += tests;
  }

  totalOf(triangle: number): number {
    const page = this.pages[triangle >>> PAGE_BITS];
    return page ? page[placeOf(triangle)] + page[placeOf(triangle) + 1] : 0;
  }

  charges(): Charges {
    const charged: number[] = [];
    this.pages.forEach((page, index) => {
      const first = index * PAGE_TRIANGLES;
      for (let triangle = first; page && triangle < first + PAGE_TRIANGLES; triangle++)
        if (this.totalOf(triangle) > 0) charged.push(triangle);
    });
    charged.sort((a, b) => this.totalOf(b) - this.totalOf(a));
    const column = (offset: number): Float64Array =>
      new Float64Array(charged.map((triangle) => this.pageOf(triangle)[placeOf(triangle) + offset]));
    return { triangle: new Int32Array(charged), wastedTriangleTests: column(0), wastedNodeTests: column(1) };
  }

  private pageOf(triangle: number): Float64Array {
    return (this.pages[triangle >>> PAGE_BITS] ??= new Float64Array(2 * PAGE_TRIANGLES));
  }
}

function placeOf(triangle: number): number {
  return 2 * (triangle & (PAGE_TRIANGLES - 1));
}
