import fc from "fast-check";
import { expect } from "vitest";
import { RaycostError } from "../../../src/runtime/errors.js";
import { load } from "./files.js";

/** Loads seeded corruptions of a sample, which favour the characters that are `special` to its format. */
export async function expectDamageIsReported(name, sample, special, numRuns) {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from(special)));
  const edit = fc.tuple(
    fc.nat(sample.length),
    fc.constantFrom(0, 1, 1, 4, 1000),
    fc.array(byte, { maxLength: 3 }),
  );
  const damage = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
    const bytes = [...Buffer.from(sample)];
    for (const [at, removed, added] of edits) bytes.splice(at, removed, ...added);
    const result = await load(name, Buffer.from(bytes)).catch((error) => error);
    if (result instanceof Error) {
      expect(result).toBeInstanceOf(RaycostError);
      expect(result.message).toContain(name);
    } else {
      expect(result.triangles().every(Number.isFinite)).toBe(true);
    }
  });
  await fc.assert(damage, { seed: 5, numRuns });
}
