import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, posix } from "node:path";
import { pipeline } from "node:stream/promises";
import type StreamZip from "node-stream-zip";
import { z } from "zod";
import { messageOf, RaycostError } from "../runtime/errors.js";
import { interruptible, stopIfInterrupted } from "../runtime/interrupt.js";
import { parseOptions, unknownName } from "../runtime/options.js";
import { requireModule, version } from "../runtime/package.js";
import { workOptions } from "../runtime/pool.js";
import { withProgress } from "../runtime/progress.js";
import { cacheFolder, catalogue, type Downloadable, sceneInfo } from "./catalogue.js";
import { withInput } from "./formats/input.js";

export interface FetchOptions {
  /** Receives the credit and terms, before anything is downloaded. By default, `console.log`. */
  log?: (line: string) => void;
  signal?: AbortSignal;
}

const SCRATCH_PREFIX = ".partial-";
const DAY_MS = 24 * 60 * 60 * 1000;

const fetchOptions = z.strictObject({
  log: z.custom<(line: string) => void>((log) => typeof log === "function", "Expected a function").optional(),
  signal: workOptions.signal,
});

/** Downloads a published scene into the cache, unless it is already here, and returns its file. */
export async function fetchScene(name: string, options: FetchOptions = {}): Promise<string> {
  const { log = console.log, signal } = parseOptions(fetchOptions, options, "fetchScene");
  const { builtin, published } = catalogue();
  if (Object.hasOwn(builtin, name)) {
    throw new RaycostError(`"${name}" is built in. ${sceneInfo(name).note ?? "There is nothing to fetch."}`);
  }
  if (!Object.hasOwn(published, name)) throw unknownName("published scene", name, Object.keys(published));

  const entry = published[name];
  log(`${name}: ${entry.summary}`);
  log(`Credit: ${entry.credit}`);
  log(`Terms: ${entry.terms}`);
  const { path, note } = sceneInfo(name);
  if (path && note) log(note);
  // Only a partial copy under another name gives way to a download.
  if (path && basename(path) === entry.file) return path;
  if ("origin" in entry) throw new RaycostError(`"${name}" has no address to fetch it from. ${note}`);

  const mirror = process.env.RAYCOST_MIRROR?.replace(/\/$/, "");
  const source = mirror ? `${mirror}/${entry.folder}/` : entry.source;
  log(`From: ${source}`);
  return install({ ...entry, source }, cacheFolder(), signal);
}

/** Downloads into a scratch folder, and moves the scene into place only when all of it has been checked. */
export function install(entry: Downloadable, cache: string, outer?: AbortSignal): Promise<string> {
  return interruptible(async (signal) => {
    const scratch = await explained(
      `Cannot write to ${cache}. Set RAYCOST_CACHE to another folder`,
      signal,
      async () => {
        await mkdir(cache, { recursive: true });
        await removeAbandoned(cache);
        return mkdtemp(join(cache, SCRATCH_PREFIX));
      },
    );
    try {
      const downloads = Object.entries(entry.downloads);
      for (const [index, [file, sha256]] of downloads.entries()) {
        const url = entry.source + file;
        const label = `Fetching ${posix.basename(file)}${downloads.length > 1 ? ` (${index + 1} of ${downloads.length})` : ""}`;
        await explained(`Cannot fetch ${url}`, signal, async () => {
          const found = await download(url, join(scratch, file), label, signal);
          if (sha256 && found !== sha256)
            throw new Error(`its checksum (SHA-256) is ${found}, not ${sha256}`);
          if (isArchive(file)) await unpack(join(scratch, file), entry.file, scratch, signal);
          // Opening a file refuses an error page that came with a status of success.
          await withInput(join(scratch, isArchive(file) ? entry.file : file), async () => {});
        });
      }

      // A scene is present once its main file is, so that one goes last.
      const folder = join(cache, entry.folder);
      const parts = Object.keys(entry.downloads).filter((file) => !isArchive(file) && file !== entry.file);
      for (const file of [...parts, entry.file]) {
        await mkdir(dirname(join(folder, file)), { recursive: true });
        await rename(join(scratch, file), join(folder, file));
      }
      return join(folder, entry.file);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }, outer);
}

/** A process that was killed leaves its scratch folder. A recent one may belong to a download that still runs. */
async function removeAbandoned(cache: string): Promise<void> {
  for (const name of (await readdir(cache)).filter((each) => each.startsWith(SCRATCH_PREFIX))) {
    const folder = join(cache, name);
    const status = await stat(folder).catch(() => undefined);
    if (status && Date.now() - status.mtimeMs > DAY_MS) await rm(folder, { recursive: true, force: true });
  }
}

function isArchive(file: string): boolean {
  return file.endsWith(".zip");
}

/** Turns a failure of `work` into a RaycostError that starts with `context`. */
async function explained<T>(context: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    stopIfInterrupted(signal);
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
    throw new RaycostError(`${context}: ${messageOf(error).replace(/\.$/, "")}${cause}.`);
  }
}

/** Saves `url` at `path`, and returns its SHA-256. */
async function download(url: string, path: string, label: string, signal: AbortSignal): Promise<string> {
  // Some hosts refuse Node's own User-Agent. Without compression, Content-Length is the file's size.
  const headers = {
    "User-Agent": `Mozilla/5.0 (compatible; raycost/${version})`,
    "Accept-Encoding": "identity",
  };
  const response = await fetch(url, { headers, signal });
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    throw new Error(`the server answered ${response.status} ${response.statusText}`);
  }

  const hash = createHash("sha256");
  const total = Number(response.headers.get("Content-Length") ?? 0);
  await mkdir(dirname(path), { recursive: true });
  await save(response.body as unknown as AsyncIterable<Uint8Array>, path, { label, total }, signal, (chunk) =>
    hash.update(chunk),
  );
  return hash.digest("hex");
}

/** Takes one file out of an archive, from whichever folder holds it. Paths in the archive are never written to. */
async function unpack(path: string, file: string, folder: string, signal: AbortSignal): Promise<void> {
  const Zip: typeof StreamZip = requireModule("node-stream-zip");
  const archive = new Zip.async({ file: path });
  const entries = Object.values(await archive.entries());
  try {
    const wanted = entries.find(({ name }) => posix.basename(name) === file);
    if (!wanted) throw new Error(`the archive holds no ${file}`);
    const contents = (await archive.stream(wanted)) as AsyncIterable<Buffer>;
    await save(contents, join(folder, file), { label: `Unpacking ${file}`, total: wanted.size }, signal);
  } finally {
    await archive.close();
  }
}

function save(
  chunks: AsyncIterable<Uint8Array>,
  path: string,
  task: { label: string; total: number },
  signal: AbortSignal,
  inspect?: (chunk: Uint8Array) => void,
): Promise<void> {
  return withProgress({ ...task, unit: "bytes" }, (report) => {
    async function* counted(): AsyncGenerator<Uint8Array> {
      let done = 0;
      for await (const chunk of chunks) {
        inspect?.(chunk);
        done += chunk.length;
        report(done);
        yield chunk;
      }
    }
    return pipeline(counted, createWriteStream(path), { signal });
  });
}
