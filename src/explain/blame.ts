/** Charges the tests that found nothing to the triangles that caused them. `docs/explain.md` gives the rule. */
import type { Table } from "apache-arrow";
import { fsum, sort } from "d3-array";
import { z } from "zod";
import { interruptible } from "../runtime/interrupt.js";
import { parseOptions } from "../runtime/options.js";
import { workOptions } from "../runtime/pool.js";
import type { Frame } from "../trace/render.js";
import type { Trace } from "../trace/result.js";
import { stepKinds } from "../trace/steps.js";
import { arrowTable, columnsOf, labels } from "./columns.js";
import { Culprits } from "./culprits.js";
import { familiesOf } from "./groups.js";
import { type Charges, Ledger } from "./ledger.js";
import { finished, outlineOf } from "./outline.js";
import { type Region, regionSchema, replay, requireTrace, selectRays } from "./replay.js";
import type { Visits } from "./visits.js";

export interface BlameOptions {
  /** Counts only the rays of these pixels. */
  region?: Region;
  /** One row for each "triangle" (the default), "object", or "family" of numbered objects. */
  by?: "triangle" | "object" | "family";
  signal?: AbortSignal;
}

export const blameOptions = z.strictObject({
  region: regionSchema.optional(),
  by: z.enum(["triangle", "object", "family"]).default("triangle"),
  signal: workOptions.signal,
});

export interface ObjectCharges {
  object: string;
  /** All of its triangles, whether or not they were charged. */
  triangles: number;
  wastedTriangleTests: number;
  wastedNodeTests: number;
  /** The two together, over the rays that were counted. */
  wastedPerRay: number;
  /** The two together, as a share of all that was charged. */
  share: number;
}

export interface Account {
  rays: number;
  /** All the tests that were charged. */
  wasted: number;
  ledger: Ledger;
  charges: Charges;
  /** The object of each charged triangle. */
  names: string[];
  /** Worst first. */
  objects: ObjectCharges[];
}

const TRIANGLE = stepKinds.indexOf("triangle");

/** A node's wasted tests pass in equal shares to the children that the ray entered, down to its dead ends. */
function chargeDeadEnds({ list, count }: Visits, culprits: Culprits): void {
  for (let index = 0; index < count; index++) {
    const visit = list[index];
    const owed = visit.inVain ? visit.nodeTests + (visit.parent?.share ?? 0) : 0;
    if (visit.children > 0) visit.share = owed / visit.children;
    else if (owed > 0) culprits.addDeadEnd(visit.node, visit.firstTriangle, owed);
  }
}

function sumByObject(traced: Trace, charges: Charges, names: string[], rays: number): ObjectCharges[] {
  const sums = new Map<string, { wastedTriangleTests: number; wastedNodeTests: number }>();
  names.forEach((name, row) => {
    const sum = sums.get(name) ?? { wastedTriangleTests: 0, wastedNodeTests: 0 };
    sum.wastedTriangleTests += charges.wastedTriangleTests[row];
    sum.wastedNodeTests += charges.wastedNodeTests[row];
    sums.set(name, sum);
  });
  const total = fsum(sums.values(), (sum) => sum.wastedTriangleTests + sum.wastedNodeTests);
  const rows = traced.tree.scene.objects.flatMap(({ name, triangleCount }) => {
    const sum = sums.get(name);
    if (!sum) return [];
    const wasted = sum.wastedTriangleTests + sum.wastedNodeTests;
    return {
      object: name,
      triangles: triangleCount,
      ...sum,
      wastedPerRay: wasted / rays,
      share: wasted / total,
    };
  });
  return sort(rows, (row) => -row.share);
}

/** A table, a summary and a picture of one frame follow its rays only once. */
const lastAccounts = new WeakMap<Trace, { region: string | undefined; account: Account }>();

export async function accountOf(traced: Trace, { region, signal }: BlameOptions = {}): Promise<Account> {
  const last = lastAccounts.get(traced);
  if (last && last.region === JSON.stringify(region)) return last.account;

  const { scene } = traced.tree;
  const selection = selectRays(traced, region);
  const ledger = new Ledger(scene.triangleCount);
  await interruptible(async (stop) => {
    const outline = await outlineOf(await finished(traced.tree));
    const culprits = new Culprits(outline, ledger);
    await replay(traced, selection, outline, {
      onStep(kind, _key, triangle, distance) {
        if (kind === TRIANGLE && Number.isNaN(distance)) ledger.addTriangleTest(triangle);
      },
      onRayEnd: (visits) => chargeDeadEnds(visits, culprits),
    });
    await culprits.settle(stop);
  }, signal);

  const charges = ledger.charges();
  const names = Array.from(charges.triangle, (triangle) => scene.objectOf(triangle));
  const rays = selection.rays.length / 8;
  const wasted = fsum(charges.wastedTriangleTests) + fsum(charges.wastedNodeTests);
  const account = {
    rays,
    wasted,
    ledger,
    charges,
    names,
    objects: sumByObject(traced, charges, names, rays),
  };
  lastAccounts.set(traced, { region: JSON.stringify(region), account });
  return account;
}

/** The tests that found nothing, by the triangle, object or family that caused them, worst first. */
export async function blame(traced: Frame | Trace, options: BlameOptions = {}): Promise<Table> {
  requireTrace(traced, "blame");
  const settings = parseOptions(blameOptions, options, "blame");
  const { charges, names, objects } = await accountOf(traced, settings);
  const sums = {
    triangles: "number",
    wastedTriangleTests: "number",
    wastedNodeTests: "number",
    wastedPerRay: "number",
    share: "number",
  } as const;
  if (settings.by === "object") return arrowTable(columnsOf(objects, { object: "text", ...sums }));
  if (settings.by === "family") {
    const families = familiesOf(traced.tree.scene, objects).map((row) => ({ ...row, family: row.name }));
    return arrowTable(columnsOf(families, { family: "text", objects: "number", ...sums }));
  }
  const { triangle, ...wasted } = structuredClone(charges);
  return arrowTable({ triangle, object: labels(names), ...wasted });
}
