import { open, stat } from "node:fs/promises";
import { basename } from "node:path";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { messageOf, RaycostError } from "../../runtime/errors.js";
import { interruptible, stopIfInterrupted } from "../../runtime/interrupt.js";
import { withProgress } from "../../runtime/progress.js";

const CHUNK_BYTES = 2 ** 20;

/** The most that is held at once: the whole of a file that cannot be streamed. */
const MAX_HELD_BYTES = 2 ** 31 - 1;
const TOO_LARGE = "it is over the limit of 2 GiB for what is read in one piece";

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

/** Throws if these first bytes of a file show it to be something else, such as an error page. */
export function refuseImpostor(path: string, bytes: Uint8Array): void {
  const start = new TextDecoder().decode(bytes.subarray(0, 256));
  const impostor = IMPOSTORS.find(([pattern]) => pattern.test(start));
  if (impostor) throw fileError(path, "line 1", impostor[1]);
}

/** A window that slides over a file. Readers advance `position`, and ask for `more`. */
export class Input {
  bytes: Buffer = Buffer.alloc(0);
  position = 0;
  /** The memory behind `bytes`. It is used again and again, since fresh memory is slow to touch. */
  private store: Buffer = this.bytes;

  constructor(
    readonly path: string,
    /** The bytes that the file takes on disk. */
    readonly size: number,
    private readonly chunks: AsyncIterator<Buffer>,
  ) {}

  get unread(): number {
    return this.bytes.length - this.position;
  }

  view(): DataView {
    return new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  }

  /** Drops what has been read and takes in at least `wanted` bytes, if there are so many. False at the end. */
  async more(wanted: number = Math.max(this.unread, 1)): Promise<boolean> {
    const kept = this.bytes.copy(this.store, 0, this.position);
    let length = kept;
    while (length - kept < wanted) {
      const { done, value: chunk } = await this.chunks.next();
      if (done) break;
      if (length + chunk.length > this.store.length) this.grow(length + chunk.length);
      length += chunk.copy(this.store, length);
    }
    this.bytes = this.store.subarray(0, length);
    this.position = 0;
    return length > kept;
  }

  /** Takes in all that is left. */
  async all(): Promise<Buffer> {
    if (this.size > this.store.length) this.grow(this.size);
    await this.more(Infinity);
    return this.bytes;
  }

  private grow(needed: number): void {
    if (needed > MAX_HELD_BYTES) throw fileError(this.path, "", TOO_LARGE);
    const larger = Buffer.allocUnsafeSlow(Math.min(2 * needed, MAX_HELD_BYTES));
    this.store.copy(larger);
    this.store = larger;
  }
}

/** Opens a file, gzipped or not, for `read`. Reports progress and stops on an interrupt. */
export async function withInput<T>(path: string, read: (input: Input) => Promise<T>): Promise<T> {
  const task = { label: `Loading ${basename(path)}`, unit: "bytes", total: await sizeOf(path) };
  return interruptible((signal) =>
    withProgress(task, async (report) => {
      const chunks = readChunks(path, signal, report);
      try {
        const input = new Input(path, task.total, chunks);
        await input.more(1024);
        refuseImpostor(path, input.bytes);
        return await read(input);
      } finally {
        await chunks.return();
      }
    }),
  );
}

/** The whole of a file, unzipped. */
export function readBytes(path: string): Promise<Buffer> {
  return withInput(path, (input) => input.all());
}

/** The size of a file. Anything else, such as a folder or a device, is an error. */
export async function sizeOf(path: string): Promise<number> {
  const status = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw fileError(path, "", error.code === "ENOENT" ? "there is no such file" : error.message);
  });
  if (!status.isFile()) throw fileError(path, "", "this is not a file");
  return status.size;
}

/** Each chunk lasts until the next is asked for. */
async function* readChunks(
  path: string,
  signal: AbortSignal,
  report: (done: number) => void,
): AsyncGenerator<Buffer, void> {
  const gzipped = /\.gz$/i.test(path);
  let done = 0;
  async function* stored(): AsyncGenerator<Buffer> {
    const file = await open(path);
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    try {
      for (let read = await file.read(chunk); read.bytesRead > 0; read = await file.read(chunk)) {
        const bytes = chunk.subarray(0, read.bytesRead);
        if (gzipped && done === 0) refuseImpostor(path, bytes);
        done += bytes.length;
        report(done);
        yield gzipped ? Buffer.from(bytes) : bytes;
      }
    } finally {
      await file.close();
    }
  }

  // A failure anywhere in the pipeline surfaces in the loop below.
  const chunks = gzipped ? pipeline(stored(), createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : stored();
  let utf16: TextDecoder | undefined | null;
  try {
    for await (const chunk of chunks as AsyncIterable<Buffer>) {
      stopIfInterrupted(signal);
      if (utf16 === undefined) utf16 = utf16Decoder(chunk);
      yield utf16 ? Buffer.from(utf16.decode(chunk, { stream: true })) : chunk;
    }
  } catch (error) {
    if (error instanceof RaycostError) throw error;
    const fault = gzipped ? "unzipped, so it may be truncated" : "read";
    throw fileError(path, `byte ${done}`, `it cannot be ${fault}: ${messageOf(error)}`);
  }
}

/** Windows tools write UTF-16: a byte-order mark, and then here an ASCII character. */
function utf16Decoder(start: Buffer): TextDecoder | null {
  const mark = start.toString("hex", 0, 4);
  if (/^fffe..00/.test(mark)) return new TextDecoder("utf-16le");
  return /^feff00/.test(mark) ? new TextDecoder("utf-16be") : null;
}
