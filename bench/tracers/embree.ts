import { execFileSync, spawn } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { outFolder, root, scratchFile } from "../files.js";
import type { Subject } from "../scenes.js";
import { type Contender, type Tracer, withThreads } from "./tracer.js";

interface EmbreeOptions {
  quality: "low" | "medium" | "high";
  threads: number;
  packets: boolean;
}

/** Where Embree 4 is installed, if it is. */
export const embreePrefix: string | undefined = [process.env.EMBREE_PREFIX, process.env.CONDA_PREFIX].find(
  (prefix) => prefix && existsSync(join(prefix, "include", "embree4", "rtcore.h")),
);

export function embree({
  quality = "medium",
  threads = 1,
  packets = false,
}: Partial<EmbreeOptions> = {}): Contender {
  return {
    name: withThreads(`Embree ${quality}${packets ? ", packets" : ""}`, threads),
    library: "embree",
    open: (subject) => openEmbree(subject, { quality, threads, packets }),
  };
}

/** The driver's path. It is compiled once for each version of its source and each installation. */
function compileDriver(): string {
  const source = join(root, "bench", "tracers", "embree.cpp");
  const hash = createHash("sha256").update(readFileSync(source)).update(`${embreePrefix}`).digest("hex");
  const driver = join(outFolder, `embree-${hash.slice(0, 12)}`);
  if (!existsSync(driver)) {
    const flags = ["-std=c++17", "-O3", "-march=native", "-pthread", `-I${embreePrefix}/include`];
    const libraries = [`-L${embreePrefix}/lib`, `-Wl,-rpath,${embreePrefix}/lib`, "-lembree4"];
    execFileSync(process.env.CXX ?? "c++", [...flags, source, ...libraries, "-o", driver]);
  }
  return driver;
}

function openEmbree(subject: Subject, { quality, threads, packets }: EmbreeOptions): Tracer {
  const files = [0, 1, 2].map(() => scratchFile(randomUUID()));
  const [trianglesFile, raysFile, hitsFile] = files;
  writeFileSync(trianglesFile, subject.triangles);
  const driver = spawn(compileDriver(), [quality, `${threads}`, ...files], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const answers = createInterface(driver.stdout)[Symbol.asyncIterator]();
  // A driver that has died is reported by `ask`, when its answer fails to come.
  driver.stdin.on("error", () => {});

  async function ask(command: string): Promise<number> {
    driver.stdin.write(`${command}\n`);
    const answer = await answers.next();
    if (answer.done) throw new Error(`The Embree driver stopped during "${command}".`);
    return Number(answer.value);
  }

  return {
    build: () => ask("build"),
    async trace({ kind, rays, query, width }) {
      writeFileSync(raysFile, rays);
      const mode = !packets ? "single" : ["primary", "shadow"].includes(kind) ? "coherent" : "packets";
      // Packets are tiles of 4 x 2. In rows of four, a tile is eight consecutive rays.
      const ms = await ask(`trace ${query} ${mode} ${kind === "primary" ? width : 4}`);
      const { buffer } = new Uint8Array(readFileSync(hitsFile));
      const t = new Float32Array(buffer).filter((_, word) => word % 2 === 0);
      const triangle = new Int32Array(buffer).filter((_, word) => word % 2 === 1);
      return { ms, t, triangle };
    },
    close() {
      driver.stdin.end();
      for (const file of files) rmSync(file, { force: true });
    },
  };
}
