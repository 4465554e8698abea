import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { saveTable } from "../../src/experiment/files.js";
import { mergeShards } from "../../src/experiment/merge.js";
import { provenanceOf } from "../../src/experiment/provenance.js";
import { resultsOf, toTable } from "../../src/experiment/results.js";
import { sweep } from "../../src/experiment/sweep.js";
import { exactRows, objText, small, soup, temporaryFolder, warnings } from "./support.js";

const spec = { ...small, builder: ["median", "binned"], bins: [4, 8, 16], size: [8, 16], seed: [1, 2] };

async function runShards(path, spec, count) {
  const files = Array.from({ length: count }, (_, at) => path(`${at + 1}-of-${count}.arrow`));
  for (const [at, out] of files.entries()) await sweep(spec, { out, shard: `${at + 1}/${count}` });
  return files;
}

test.each([
  [spec, 3],
  [small, 2],
])("merged shards, empty ones too, equal an uninterrupted run: %#", async (spec, count) => {
  const merged = await mergeShards((await runShards(temporaryFolder(), spec, count)).reverse());
  const whole = await sweep(spec);
  expect(exactRows(merged)).toEqual(exactRows(whole));
  expect(String(merged.schema)).toBe(String(whole.schema));
  expect(provenanceOf(merged)).toEqual({ ...provenanceOf(whole), created: expect.any(String) });
});

test("missing, repeated and foreign shards are named", async () => {
  const [path, printed] = [temporaryFolder(), warnings()];
  const [one, two, three] = await runShards(path, spec, 3);
  await expect(mergeShards([one, three])).rejects.toThrow(/Missing: shard 2\/3\./);
  await expect(mergeShards([one, path("absent"), three])).rejects.toThrow(/no file .*absent.*\n.*shard 2\/3/);
  await expect(mergeShards([one, two, two, three])).rejects.toThrow(/Shard 2 is given more than once/);

  await sweep({ ...spec, size: 4 }, { out: path("other"), shard: "2/3" });
  await expect(mergeShards([path("other"), one, three])).rejects.toThrow(
    /other is foreign: .*different experiment/,
  );
  await sweep(spec, { out: path("half"), shard: "2/2" });
  await expect(mergeShards([one, path("half"), three])).rejects.toThrow(/half is foreign: it is shard 2\/2/);
  const { provenance, rows } = resultsOf(await sweep(spec, { shard: "2/3" }));
  provenance.library.code = "0";
  await saveTable(await toTable({ provenance, rows }), path("old"));
  await expect(mergeShards([one, path("old"), three], { partial: true })).rejects.toThrow(/different build/);

  expect((await mergeShards([one, three], { partial: true })).numRows).toBe(10);
  expect(printed).toEqual([expect.stringMatching(/incomplete:\n.*shard 2\/3/)]);
});

test("shards that saw different files under one name do not merge", async () => {
  const path = temporaryFolder();
  for (const index of [1, 2]) {
    writeFileSync(path("a.obj"), objText(soup(10, index)));
    await sweep(
      { scene: path("a.obj"), bins: [4, 8], size: 4 },
      { out: path(`${index}`), shard: `${index}/2` },
    );
  }
  await expect(mergeShards([path("1"), path("2")])).rejects.toThrow(/a\.obj is not the same in/);
});
