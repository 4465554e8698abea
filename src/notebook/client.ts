/** Starts our kernel and talks to it as Jupyter would, with no Python. */
import { type ChildProcess, fork } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Dealer, Subscriber } from "zeromq";
import { InterruptError, RaycostError } from "../runtime/errors.js";
import { packageFile } from "../runtime/package.js";
import { LAUNCHER } from "./kernelspec.js";
import type { Content } from "./outputs.js";

const DELIMITER = "<IDS|MSG>";

type Listener = (type: string, content: Content) => void;

export class KernelClient {
  private readonly key = randomUUID();
  private readonly shell = new Dealer({ linger: 0 });
  private readonly iopub = new Subscriber({ linger: 0, receiveHighWaterMark: 0 });
  /** By request. A listener stays after its request is answered, since a cell's timers may print later. */
  private readonly listeners = new Map<string, Listener>();
  private readonly scratch = mkdtempSync(join(tmpdir(), "raycost-kernel-"));
  private readonly kernel: ChildProcess;
  private readonly exited: Promise<unknown[]>;

  /** Starts a kernel in `folder`. Await `connect` before use, and `stop` after. `signal` kills it. */
  constructor(
    folder: string,
    private readonly signal?: AbortSignal,
  ) {
    const connectionFile = join(this.scratch, "connection.json");
    // The kernel picks free ports and tells us, so that no other program can take one in between.
    const ports = ["shell", "iopub", "control", "stdin", "hb"].map((name) => [`${name}_port`, "*"]);
    const connection = { transport: "tcp", ip: "127.0.0.1", key: this.key, ...Object.fromEntries(ports) };
    writeFileSync(connectionFile, JSON.stringify(connection));
    this.kernel = fork(packageFile(LAUNCHER), [connectionFile], {
      cwd: folder,
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "inherit", "inherit", "ipc"],
    });
    this.exited = once(this.kernel, "exit");
    signal?.addEventListener("abort", () => this.kernel.kill("SIGKILL"));
  }

  /** Resolves with what the kernel says of its language. */
  async connect(): Promise<unknown> {
    const [addresses] = await this.whileAlive(once(this.kernel, "message"));
    rmSync(this.scratch, { recursive: true });
    this.shell.connect(addresses.shell);
    this.iopub.connect(addresses.iopub);
    this.iopub.subscribe();
    void this.listen(this.shell);
    void this.listen(this.iopub);
    // A subscription takes a moment to reach the kernel, which drops its output until then.
    for (;;) {
      const reply = await Promise.race([this.request("kernel_info_request", {}), sleep(50)]);
      if (reply) return reply.language_info;
    }
  }

  /** Runs a cell to its end. Its outputs, and its error if it fails, go to `listener`. */
  async execute(code: string, listener: Listener): Promise<void> {
    // For a moment after a failure, tslab turns cells away.
    while ((await this.request("execute_request", { code }, listener)).status === "abort") await sleep(50);
  }

  /** The cells' top-level variables that hold Arrow tables, as Arrow files. */
  async tables(): Promise<Record<string, Uint8Array>> {
    this.kernel.send("tables", () => {});
    const [tables] = await this.whileAlive(once(this.kernel, "message"));
    return tables;
  }

  interrupt(): void {
    this.kernel.kill("SIGINT");
  }

  async stop(): Promise<void> {
    this.kernel.kill("SIGKILL");
    this.shell.close();
    this.iopub.close();
    rmSync(this.scratch, { recursive: true, force: true });
    await this.exited;
  }

  private whileAlive<T>(work: Promise<T>): Promise<T> {
    const death = this.exited.then(([code, signal]) => {
      if (this.signal?.aborted || signal === "SIGINT") throw new InterruptError();
      throw new RaycostError(`The kernel ended unexpectedly (${signal ?? `exit code ${code}`}).`);
    });
    return Promise.race([work, death]);
  }

  /** Resolves with the reply, once the kernel has also sent all the output of this request. */
  private async request(type: string, content: object, listener?: Listener): Promise<Content> {
    const id = randomUUID();
    const answered = new Promise<Content>((resolve) => {
      let reply: Content | undefined;
      let idle = false;
      this.listeners.set(id, (kind, received) => {
        if (kind.endsWith("_reply")) reply = received;
        else if (kind === "status") idle = received.execution_state === "idle";
        else listener?.(kind, received);
        if (reply && idle) resolve(reply);
      });
    });
    const header = { msg_id: id, msg_type: type, session: "raycost", username: "raycost", version: "5.3" };
    const parts = [header, {}, {}, content].map((part) => JSON.stringify(part));
    const signature = createHmac("sha256", this.key).update(parts.join("")).digest("hex");
    return this.whileAlive(this.shell.send([DELIMITER, signature, ...parts]).then(() => answered));
  }

  private async listen(socket: Dealer | Subscriber): Promise<void> {
    for await (const frames of socket) {
      const parts = frames.map(String);
      const [header, parent, , content] = parts
        .slice(parts.indexOf(DELIMITER) + 2)
        .map((part) => JSON.parse(part));
      this.listeners.get(parent.msg_id)?.(header.msg_type, content);
    }
  }
}
