/** Loading one mesh from each format, beside three.js's loaders. */
import { writeFileSync } from "node:fs";
import { loadScene } from "raycost";
import type { BufferGeometry, Mesh, Object3D } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { PLYLoader } from "three/addons/loaders/PLYLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { scratchFile } from "../files.js";
import { describeGoal, type Goal, verdict } from "../goals.js";
import { countTriangles, knot, toGlb, toObj, toPbrt, toPly, toStl } from "../mesh-files.js";
import { digits, printTable, progress, withSpread } from "../output.js";
import { type Settings, wanted } from "../settings.js";
import { type Lap, lap, race } from "../timing.js";

interface Format {
  readonly name: string;
  readonly extension: string;
  write(mesh: Mesh): Uint8Array | Promise<Uint8Array>;
  /** Given the file's contents, a call that parses them with three.js. */
  peer?(contents: ArrayBuffer): () => BufferGeometry | Promise<BufferGeometry>;
  readonly goal?: Goal;
}

const geometryIn = (group: Object3D): BufferGeometry => (group.children[0] as Mesh).geometry;
const parsePly = (contents: ArrayBuffer) => () => new PLYLoader().parse(contents);

const formats: Format[] = [
  {
    name: "OBJ",
    extension: "obj",
    write: toObj,
    peer(contents) {
      const text = new TextDecoder().decode(contents);
      return () => geometryIn(new OBJLoader().parse(text));
    },
    goal: { atLeast: 3 },
  },
  {
    name: "binary PLY",
    extension: "ply",
    write: (mesh) => toPly(mesh, true),
    peer: parsePly,
    goal: { atLeast: 3 },
  },
  { name: "text PLY", extension: "ply", write: (mesh) => toPly(mesh, false), peer: parsePly },
  {
    name: "binary STL",
    extension: "stl",
    write: toStl,
    peer: (contents) => () => new STLLoader().parse(contents),
  },
  {
    name: "GLB",
    extension: "glb",
    write: toGlb,
    peer: (contents) => async () => geometryIn((await new GLTFLoader().parseAsync(contents, "")).scene),
  },
  { name: "pbrt", extension: "pbrt", write: toPbrt },
];

async function measure(
  { name, extension, write, peer, goal }: Format,
  mesh: Mesh,
  settings: Settings,
): Promise<string[]> {
  progress(`loading ${name}`);
  const contents = new Uint8Array(await write(mesh));
  const file = scratchFile(`knot.${extension}`);
  writeFileSync(file, contents);

  const expected = countTriangles(mesh.geometry);
  const checked = (load: () => Promise<number>): Lap =>
    lap(async () => {
      const count = await load();
      if (count !== expected) throw new Error(`It gave ${count} of ${expected} triangles.`);
    });
  const [ourName, theirName] = [`raycost, ${name}`, `three.js, ${name}`];
  const entrants = new Map([[ourName, checked(async () => (await loadScene(file)).triangleCount)]]);
  const parse = settings.peers.includes("three") && peer?.(contents.buffer);
  if (parse)
    entrants.set(
      theirName,
      checked(async () => countTriangles(await parse())),
    );

  const timings = await race(entrants, settings.repeats);
  const [ours, theirs] = [timings.get(ourName), timings.get(theirName)];
  const speed = ours && theirs && theirs.ms / ours.ms;
  const judgement = goal ? [describeGoal(goal), verdict(speed, goal)] : ["", ""];
  return [
    name,
    digits(contents.length / 1e6),
    withSpread(ours),
    withSpread(theirs),
    digits(speed),
    ...judgement,
  ];
}

export async function run(settings: Settings): Promise<void> {
  const mesh = knot(settings.triangles ?? 1_000_000);
  const rows: string[][] = [];
  for (const format of formats.filter(({ name }) => wanted(settings, name)))
    rows.push(await measure(format, mesh, settings));
  const title = `Loading ${countTriangles(mesh.geometry).toLocaleString("en-US")} triangles`;
  printTable(
    title,
    ["Format", "MB", "raycost, ms", "three.js, ms", "Speed over three.js", "Goal", "Result"],
    rows,
  );
}
