/** `npm run bench`: see docs/performance.md, or pass `-- --help`. */
import { cpus } from "node:os";
import { Command, InvalidArgumentError, Option } from "commander";
import { builders, rayKinds } from "raycost";
import { fail, paragraph } from "./output.js";
import { allThreads, type Settings } from "./settings.js";
import { embreePrefix } from "./tracers/embree.js";
import { peerNames } from "./tracers/tracer.js";

/** Each is a file in suites/, loaded only if it is asked for. */
const suites = ["peers", "loaders", "interfaces", "laziness", "scale", "budgets", "builders", "analysis"];
const groups: Record<string, string[]> = {
  targets: suites.filter((name) => name !== "builders" && name !== "analysis"),
  all: suites,
};

function count(text: string): number {
  if (!Number.isInteger(Number(text)) || Number(text) < 1)
    throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

/** An option that takes names with commas between them. */
function listOption(flags: string, description: string, valid: readonly string[]): Option {
  return new Option(flags, `${description}: ${valid.join(", ")}`).argParser((text) => {
    const names = text.split(",");
    if (names.some((name) => !valid.includes(name)))
      throw new InvalidArgumentError(`Choose from ${valid.join(", ")}.`);
    return names;
  });
}

const command = new Command("npm run bench --")
  .description("Times raycost beside its peers, and prints Markdown. Lists are separated by commas.")
  .argument("[scenes...]", "scene files or catalogue names (default: those of the targets that are present)")
  .addOption(
    listOption("-s, --suite <list>", "what to measure", [...suites, ...Object.keys(groups)]).default([
      "peers",
    ]),
  )
  .addOption(listOption("-b, --builder <list>", "only these builders", Object.keys(builders)))
  .addOption(listOption("--rays <list>", "only these rays", rayKinds))
  .addOption(listOption("-p, --peers <list>", "only these peers", [...peerNames, "none"]).default(peerNames))
  .option(
    "-o, --only <pattern>",
    "only rows whose name matches this regular expression",
    (text) => new RegExp(text, "i"),
  )
  .option("-r, --repeats <count>", "timed laps, after one to warm up", count, 5)
  .option("--size <pixels>", "the width and height of a frame", count, 512)
  .option(
    "--triangles <count>",
    "the size of built-in scenes and generated files; for scale, the largest size",
    count,
  )
  .option("--cameras <file>", "scenes with their cameras (default: meshes.json in RAYCOST_SCENES)")
  .parse();

const { suite, ...options } = command.opts<Omit<Settings, "scenes"> & { suite: string[] }>();
const settings: Settings = {
  ...options,
  scenes: command.args,
  peers: options.peers.filter((peer) => peer !== "embree" || embreePrefix),
};

paragraph(
  `${cpus()[0].model.trim()}, ${allThreads} threads, Node ${process.versions.node}. Frames of ${settings.size} x ${settings.size}. ` +
    `Each time is the best of ${settings.repeats}; in brackets, how much longer the median took.`,
);
if (options.peers.includes("embree") && !embreePrefix) {
  paragraph(
    "Embree 4 was not found, so it is left out: install conda-forge's `embree`, or set EMBREE_PREFIX.",
  );
}

for (const name of new Set(suite.flatMap((asked) => groups[asked] ?? asked))) {
  try {
    const { run }: { run(settings: Settings): Promise<void> } = await import(`./suites/${name}.js`);
    await run(settings);
  } catch (error) {
    fail(name, error);
  }
}
