/** Times contenders side by side on one scene, and checks that they find the same hits. */
import { group } from "d3-array";
import { makeRays, type RayKind, type RaySet } from "raycost";
import { compareHits, type Hits } from "./hits.js";
import { fail, paragraph, progress } from "./output.js";
import type { Subject } from "./scenes.js";
import type { Settings } from "./settings.js";
import { type Lap, race, type Timing } from "./timing.js";
import type { Contender, Tracer } from "./tracers/tracer.js";

/** A kind of ray stands for tracing those rays. "sah" builds once, for the tree's score alone. */
export type Task = "build" | "sah" | "render" | "first frame" | RayKind;

export interface Entry {
  readonly contender: Contender;
  readonly task: Task;
}

export interface Result {
  readonly timing?: Timing;
  readonly rayCount?: number;
  readonly sah?: number;
}

/** What one scene gave. Entries that failed or were filtered out have no result. */
export class Results {
  private readonly results = new Map<string, Result>();
  /** Rays compared with a peer's, and those among them that differed only by rounding. */
  compared = 0;
  borderline = 0;

  constructor(
    readonly scene: string,
    readonly triangleCount: number,
  ) {}

  get({ contender, task }: Entry): Result {
    return this.results.get(`${contender.name}: ${task}`) ?? {};
  }

  add({ contender, task }: Entry, result: Result): void {
    this.results.set(`${contender.name}: ${task}`, { ...this.get({ contender, task }), ...result });
  }
}

/** Whether the run includes an entry's library and rays. */
export function isEnabled({ contender: { library }, task }: Entry, settings: Settings): boolean {
  const traces = task !== "build" && task !== "sah";
  if (traces && settings.rays && !settings.rays.includes(rayKindOf(task))) return false;
  return library === "raycost" || settings.peers.includes(library);
}

function rayKindOf(task: Exclude<Task, "build" | "sah">): RayKind {
  return task === "render" || task === "first frame" ? "primary" : task;
}

export async function contest(
  subject: Subject,
  entries: Entry[],
  settings: Settings,
  results: Results,
): Promise<void> {
  const enabled = entries.filter((entry) => isEnabled(entry, settings));
  for (const [task, same] of group(enabled, (entry) => entry.task)) {
    progress(`${subject.name}: ${task}`);
    const contenders = new Map(same.map(({ contender }) => [contender.name, contender]));
    const runners = [...contenders.values()].map((contender) => ({
      contender,
      tracer: contender.open(subject),
    }));
    try {
      if (task === "build" || task === "sah")
        await raceBuilds(runners, task === "sah" ? 0 : settings.repeats, results);
      else await raceTraces(runners, task, subject, settings, results);
    } catch (error) {
      fail(`${subject.name}, ${task}`, error);
    } finally {
      for (const { tracer } of runners) tracer.close();
    }
  }
}

interface Runner {
  readonly contender: Contender;
  readonly tracer: Tracer;
  hits?: Hits;
}

async function raceBuilds(runners: Runner[], repeats: number, results: Results): Promise<void> {
  const timings = await race(
    runners.map(({ contender, tracer }) => [contender.name, tracer.build]),
    repeats,
  );
  for (const { contender, tracer } of runners) {
    const timing = timings.get(contender.name);
    if (!timing) continue;
    results.add({ contender, task: "sah" }, { sah: tracer.sah?.() });
    if (repeats > 0) results.add({ contender, task: "build" }, { timing });
  }
}

async function raceTraces(
  runners: Runner[],
  task: Exclude<Task, "build" | "sah">,
  subject: Subject,
  settings: Settings,
  results: Results,
): Promise<void> {
  const rays = await makeRays(subject.scene, {
    rays: rayKindOf(task),
    width: settings.size,
    height: settings.size,
    camera: subject.camera,
  });
  const timings = await race(
    runners.map((runner) => [runner.contender.name, traceLap(runner, task, rays)]),
    settings.repeats,
  );
  const finished = runners.filter(({ contender }) => timings.has(contender.name));
  for (const { contender } of finished) {
    results.add({ contender, task }, { timing: timings.get(contender.name), rayCount: rays.rays.length / 8 });
  }
  checkHits(finished, subject, rays, results);
}

function traceLap(runner: Runner, task: Task, rays: RaySet): Lap {
  const { tracer } = runner;
  async function run(): Promise<Hits & { ms: number }> {
    if (task === "first frame" && tracer.firstFrame) return tracer.firstFrame(rays.width);
    const buildMs = task === "first frame" || !runner.hits ? await tracer.build() : 0;
    const traced = await (task === "render" && tracer.render
      ? tracer.render(rays.width)
      : tracer.trace(rays));
    return { ...traced, ms: traced.ms + (task === "first frame" ? buildMs : 0) };
  }
  return async () => {
    const { ms, ...hits } = await run();
    runner.hits = hits;
    return ms;
  };
}

/** Compares each of our trees with each peer's. */
function checkHits(runners: Runner[], subject: Subject, rays: RaySet, results: Results): void {
  const isOurs = ({ contender }: Runner): boolean => contender.library === "raycost";
  for (const ours of runners.filter(isOurs)) {
    for (const theirs of runners.filter((runner) => !isOurs(runner))) {
      if (!ours.hits || !theirs.hits) continue;
      const { borderline, wrong } = compareHits(subject.triangles, rays, ours.hits, theirs.hits);
      results.compared += ours.hits.t.length;
      results.borderline += borderline;
      if (wrong.length === 0) continue;

      const { ray, side } = wrong[0];
      const answers = [ours, theirs].map(
        ({ contender, hits }) => `${contender.name}: triangle ${hits?.triangle[ray]} at ${hits?.t[ray]}`,
      );
      fail(
        `${subject.name}, ${rays.kind} rays`,
        `${wrong.length} disagree. The first is [${rays.rays.subarray(8 * ray, 8 * ray + 8)}]. ${answers.join("; ")}. Double precision says that ${side} is wrong.`,
      );
    }
  }
}

export function printAgreement(all: Results[]): void {
  for (const { scene, compared, borderline } of all.filter((results) => results.compared > 0)) {
    paragraph(
      `${scene}: ${compared.toLocaleString("en-US")} answers compared with peers'; ${borderline.toLocaleString("en-US")} differ by a tie or by rounding.`,
    );
  }
}
