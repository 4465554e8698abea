import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { tableFromArrays, tableToIPC } from "apache-arrow";
import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { openTable, saveTable } from "../../src/experiment/files.js";
import { frameOf } from "../../src/experiment/frame-of.js";
import { provenanceOf } from "../../src/experiment/provenance.js";
import { rayTable } from "../../src/experiment/ray-table.js";
import { cellsOf } from "../../src/experiment/results.js";
import { rowOf } from "../../src/experiment/rows.js";
import { sweep } from "../../src/experiment/sweep.js";
import { createScene } from "../../src/scene/create.js";
import { render } from "../../src/trace/render.js";
import { buildTree } from "../../src/tree/build.js";
import { evenCounts, small, soup, temporaryFolder, warnings } from "./support.js";

const stored = (name) => fileURLToPath(new URL(`stored/${name}`, import.meta.url));
const formula = createScene({ name: "=1+1", shapes: [{ kind: "mesh", name: "=1+1", positions: soup(50) }] });
const hasPyarrow = spawnSync("python", ["-c", "import pyarrow"]).status === 0;

async function readParquet(path) {
  const file = Uint8Array.from(readFileSync(path)).buffer;
  const metadata = new Map(parquetMetadata(file).key_value_metadata.map(({ key, value }) => [key, value]));
  return { rows: await parquetReadObjects({ file }), metadata };
}

test("a stored table of version 1 opens", async () => {
  const table = await openTable(stored("table-1.arrow"));
  expect(provenanceOf(table)).toMatchObject({
    formatVersion: 1,
    runs: 2,
    spec: { builder: ["none", "binned"] },
  });
  const { triangleCount, triangleTests, rayCount } = rowOf(table, { builder: "none" });
  expect([rayCount, triangleTests]).toEqual([64, 64 * triangleCount]);
});

test("stored exports of version 1 hold what the table holds, as today's do", async () => {
  const [path, table] = [temporaryFolder(), await openTable(stored("table-1.arrow"))];
  for (const name of ["a.parquet", "a.csv"]) await saveTable(table, path(name));
  for (const file of [stored("table-1.parquet"), path("a.parquet")]) {
    expect(await readParquet(file)).toEqual({ rows: cellsOf(table), metadata: table.schema.metadata });
  }
  expect(readFileSync(path("a.csv"), "utf8")).toBe(readFileSync(stored("table-1.csv"), "utf8"));
});

test.each(["=1+1", "<script>alert(1)</script>"])("the name %s stays text in every file", async (name) => {
  const path = temporaryFolder();
  const scene = createScene({ name, shapes: [{ kind: "mesh", name, positions: soup(50) }] });
  const results = await sweep({ scene, cost: evenCounts, label: name, size: 8, repeats: 0 });
  const rays = await rayTable(await frameOf(results.get(0)));
  for (const [column, table] of [
    ["scene", results],
    ["label", results],
    ["object", rays],
  ]) {
    for (const extension of ["arrow", "parquet", "csv"])
      await saveTable(table, path(`${column}.${extension}`));
    const cell = { [column]: name };
    expect(cellsOf(await openTable(path(`${column}.arrow`)))).toContainEqual(expect.objectContaining(cell));
    expect((await readParquet(path(`${column}.parquet`))).rows).toContainEqual(expect.objectContaining(cell));
    const fields = readFileSync(path(`${column}.csv`), "utf8").split(/[,\n]/);
    expect(new Set(fields.filter((field) => field.includes(name)))).toEqual(
      new Set([name.replace(/^=/, "'=")]),
    );
  }
});

test("a stored journal of version 1 opens", async () => {
  const path = temporaryFolder();
  copyFileSync(stored("journal-1.jsonl"), path("a.arrow.0123abcd.journal"));
  expect(cellsOf(await openTable(path("a.arrow"), { partial: true }))).toMatchObject([
    { builder: "none", rayCount: 64 },
  ]);
});

test("files that are missing, damaged or too new are refused by name", async () => {
  const path = temporaryFolder();
  const future = tableFromArrays({ a: [1] });
  future.schema.metadata.set("raycost.format", "2");
  writeFileSync(path("future"), tableToIPC(future, "file"));
  writeFileSync(path("short"), readFileSync(stored("table-1.arrow")).subarray(0, 3000));
  writeFileSync(path("text"), "a,b\n1,2\n");
  await expect(openTable(path("absent"))).rejects.toThrow(/no file .*absent/);
  await expect(openTable(path("future"))).rejects.toThrow(/future has format version 2.*Update raycost/);
  await expect(openTable(path("short"))).rejects.toThrow(/short is cut short/);
  await expect(openTable(path("text"))).rejects.toThrow(/text is not an Arrow IPC file/);
  await expect(saveTable(future, path("text"))).rejects.toThrow(/not overwritten/);
  await expect(saveTable(future, path("a.xlsx"))).rejects.toThrow(/saved as .arrow, .parquet or .csv/);
});

test("saving a sweep again replaces its file, and saving another keeps the first", async () => {
  const [path, printed] = [temporaryFolder(), warnings()];
  const spec = { ...small, repeats: 1 };
  await saveTable(await sweep(spec), path("a.arrow"));
  const again = await sweep(spec);
  await saveTable(again, path("a.arrow"));
  expect([readdirSync(path()), printed]).toEqual([["a.arrow"], []]);

  const other = await sweep({ ...spec, bins: 4 });
  await saveTable(other, path("a.arrow"));
  const [current, backup] = await Promise.all(
    readdirSync(path())
      .sort()
      .map((file) => openTable(path(file))),
  );
  expect([cellsOf(current), cellsOf(backup)]).toEqual([cellsOf(other), cellsOf(again)]);
  expect(provenanceOf(current)).toEqual(provenanceOf(other));
  expect(printed).toEqual([expect.stringMatching(/held other results. They are now in .*\.bak/)]);
});

test("a table from Arrow's other build is refused rather than written corrupt", async () => {
  const table = createRequire(import.meta.url)("apache-arrow").tableFromArrays({ a: [1] });
  await expect(saveTable(table, temporaryFolder()("a.arrow"))).rejects.toThrow(
    /another copy of apache-arrow/,
  );
});

test("CSV keeps text as text and numbers as numbers", async () => {
  const out = temporaryFolder()("a.CSV");
  await saveTable(
    tableFromArrays({ "@name": ["=1+1", 'a,"b"', null], n: [-1.5, 1e-7, null], flag: [true, false, null] }),
    out,
  );
  expect(readFileSync(out, "utf8")).toBe(`'@name,n,flag\n'=1+1,-1.5,true\n"a,""b""",1e-7,false\n,,\n`);
});

test("a long CSV has each row once", async () => {
  const [out, n] = [temporaryFolder()("a.csv"), [...Array(2500).keys()]];
  await saveTable(tableFromArrays({ n }), out);
  expect(readFileSync(out, "utf8")).toBe(`n\n${n.join("\n")}\n`);
});

test.skipIf(!hasPyarrow)("pyarrow reads IPC and Parquet, with the provenance", async () => {
  const path = temporaryFolder();
  const results = await sweep({ scene: formula, builder: ["none", "binned"], size: 4 });
  const rays = (await rayTable(await render(await buildTree(formula), { width: 8, height: 8 }))).select([
    ...["x", "originX", "triangle", "object", "tests"],
  ]);
  for (const [name, table] of Object.entries({ results, rays })) {
    for (const extension of ["arrow", "parquet"]) await saveTable(table, path(`${name}.${extension}`));
  }
  const script = `
import json, pyarrow.ipc, pyarrow.parquet
def describe(table):
    table.validate(full=True)
    return [table.to_pylist(), json.loads(table.schema.metadata.get(b"raycost.provenance", "null"))]
print(json.dumps([describe(table) for name in ["results", "rays"] for table in
    [pyarrow.ipc.open_file(name + ".arrow").read_all(), pyarrow.parquet.read_table(name + ".parquet")]]))`;
  const read = JSON.parse(execFileSync("python", ["-c", script], { cwd: path(), encoding: "utf8" }));
  const expected = [
    [cellsOf(results), provenanceOf(results)],
    [cellsOf(rays), null],
  ];
  expect(read).toEqual(expected.flatMap((each) => [each, each]));
});
