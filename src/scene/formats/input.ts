import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { messageOf, RaycostError } from "../../runtime/errors.js";
import { interruptible, stopIfInterrupted } from "../../runtime/interrupt.js";
import { withProgress } from "../../runtime/progress.js";

const CHUNK_BYTES = 2 ** 20;

/** The most that is held at once: the whole of a file that cannot be streamed. */
const MAX_HELD_BYTES = 2 ** 31 - 1;

/** How files begin that people mistake for a scene. */
const IMPOSTORS: readonly (readonly [RegExp, string])[] = [
  [/^version https:\/\/git-lfs/, 'this is a Git LFS pointer, not the scene. Run "git lfs pull" to get it'],
  [
    /^\s*<(!doctype html|html|head|body|\?xml)/i,
    "this is an HTML or XML page, not a scene. Download it again",
  ],
  [/^PK[^\w\s]{2}/, "this is a zip archive. Unpack it first"],
];

/** The error for a fault in a file. `place` is such as "line 12", or empty for the file as a whole. */
export function fileError(path: string, place: string, cause: string): RaycostError {
  return new RaycostError(`${path}${place && `, ${place}`}: ${cause}${/[.?]$/.test(cause) ? "" : "."}`);
}

/** A window that slides over a file. Readers advance `position`, and ask for `more`. */
export class Input {
  bytes: Buffer = Buffer.alloc(0);
  position = 0;

  constructor(
    readonly path: string,
    private readonly chunks: AsyncIterator<Buffer>,
  ) {}

  get unread(): number {
    return this.bytes.length - this.position;
  }

  /** Drops what has been read and takes in at least `wanted` bytes, if there are so many. False at the end. */
  async more(wanted: number = Math.max(this.unread, 1)): Promise<boolean> {
    const parts = [this.bytes.subarray(this.position)];
    for (let added = 0; added < wanted; ) {
      const chunk = await this.chunks.next();
      if (chunk.done) break;
      parts.push(chunk.value);
      added += chunk.value.length;
      if (this.unread + added > MAX_HELD_BYTES)
        throw fileError(this.path, "", "it is over the limit of 2 GiB");
    }
    if (parts.length === 1) return false;
    this.bytes = Buffer.concat(parts);
    this.position = 0;
    return true;
  }
}

/** Opens a file, gzipped or not, for `read`. Reports progress and stops on an interrupt. */
export async function withInput<T>(path: string, read: (input: Input) => Promise<T>): Promise<T> {
  const task = { label: `Loading ${basename(path)}`, unit: "bytes", total: await sizeOf(path) };
  return interruptible((signal) =>
    withProgress(task, async (report) => {
      const chunks = readChunks(path, signal, report);
      try {
        const input = new Input(path, chunks);
        await input.more(1024);
        const start = new TextDecoder().decode(input.bytes.subarray(0, 256));
        const impostor = IMPOSTORS.find(([pattern]) => pattern.test(start));
        if (impostor) throw fileError(path, "line 1", impostor[1]);
        return await read(input);
      } finally {
        await chunks.return();
      }
    }),
  );
}

/** The whole of a file, unzipped. */
export function readBytes(path: string): Promise<Buffer> {
  return withInput(path, async (input) => {
    await input.more(Infinity);
    return input.bytes;
  });
}

/** The whole of a text file, without its byte-order mark. */
export async function readText(path: string): Promise<string> {
  return new TextDecoder().decode(await readBytes(path));
}

/** The size of a file. Anything else, such as a folder or a device, is an error. */
export async function sizeOf(path: string): Promise<number> {
  const status = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw fileError(path, "", error.code === "ENOENT" ? "there is no such file" : error.message);
  });
  if (!status.isFile()) throw fileError(path, "", "this is not a file");
  return status.size;
}

async function* readChunks(
  path: string,
  signal: AbortSignal,
  report: (done: number) => void,
): AsyncGenerator<Buffer, void> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  const gzipped = /\.gz$/i.test(path);
  // A failure anywhere in the pipeline surfaces in the loop below.
  const stream = gzipped ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : file;
  let utf16: TextDecoder | undefined | null;
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      stopIfInterrupted(signal);
      report(file.bytesRead);
      if (utf16 === undefined) utf16 = utf16Decoder(chunk);
      yield utf16 ? Buffer.from(utf16.decode(chunk, { stream: true })) : chunk;
    }
  } catch (error) {
    if (error instanceof RaycostError) throw error;
    const place = `byte ${file.bytesRead}`;
    throw fileError(path, place, `it cannot be ${gzipped ? "unzipped" : "read"}: ${messageOf(error)}`);
  } finally {
    file.destroy();
  }
}

/** Windows tools write UTF-16: a byte-order mark, and then here an ASCII character. */
function utf16Decoder(start: Buffer): TextDecoder | null {
  const mark = start.toString("hex", 0, 4);
  if (/^fffe..00/.test(mark)) return new TextDecoder("utf-16le");
  return /^feff00/.test(mark) ? new TextDecoder("utf-16be") : null;
}
