/** Our Jupyter kernel: tslab's server around our executor. */
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Worker } from "node:worker_threads";
import type { Executor } from "tslab/dist/executor.js";
import type { Socket } from "zeromq";
import { packageFile, requireModule } from "../runtime/package.js";
import { Cell } from "./cell.js";
import { createCellExecutor } from "./executor.js";
import { LAUNCHER } from "./kernelspec.js";
import { shareModules } from "./modules.js";
import { isArrowTable } from "./show.js";
import { type JupyterModule, type Message, type Server, tslabRequire, type Writers } from "./tslab.js";

function createServer(executor: Executor, connectionFile: string): Server {
  const { JupyterHandlerImpl, ZmqServer }: JupyterModule = tslabRequire()("./jupyter.js");

  class CellHandler extends JupyterHandlerImpl {
    override async handleExecuteImpl(request: { cell: Cell }, ...writers: Writers): Promise<unknown> {
      request.cell.start();
      try {
        return await super.handleExecuteImpl(request, ...writers);
      } finally {
        request.cell.finish();
      }
    }
  }

  class CellServer extends ZmqServer {
    override bindSocket(socket: Socket, port: number): Promise<void> {
      // tslab does not await its sends. Unless each completes at once, about one in 512 is lost.
      Object.assign(socket, { sendTimeout: 0, sendHighWaterMark: 0 });
      return super.bindSocket(socket, port);
    }

    override async handleExecute(shell: Socket, request: Message): Promise<void> {
      const send = (socket: Socket, type: string, content: object): void => {
        const message = request.createReply();
        message.header.msg_type = type;
        message.content = content;
        message.signAndSend(this.connInfo.key, socket);
      };
      const cell = new Cell((type, content) => send(this.iopub, type, content));
      const reply = await this.handler.handleExecute(
        { ...request.content, cell },
        (name, text) => cell.publish("stream", { name, text }),
        (content, update) => cell.publish(update ? "update_display_data" : "display_data", { ...content }),
      );
      send(shell, "execute_reply", { ...reply, ...cell.failure });
    }

    override close(): void {
      super.close();
      // A timer or a server that a cell left behind must not outlive the shutdown.
      setTimeout(() => process.exit(), 200).unref();
    }
  }

  return new CellServer(new CellHandler(executor, false), connectionFile);
}

/** The cells' top-level variables that hold Arrow tables, as Arrow files. */
function tablesOf(executor: Executor): Record<string, Uint8Array> {
  const tables = Object.entries(executor.locals).filter(([, value]) => isArrowTable(value));
  return Object.fromEntries(
    tables.map(([name, table]) => [name, requireModule("apache-arrow").tableToIPC(table, "file")]),
  );
}

/** Ends the kernel when its parent has gone. A thread of its own notices even while a cell is busy. */
function dieWithParent(): void {
  const watch = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, "SIGKILL"), 250)`;
  new Worker(watch, { eval: true }).unref();
}

async function serve(raycost: object, connectionFile: string): Promise<void> {
  // Only the headless runner opens a channel: it asks for our addresses and, at the end, for the tables.
  if (process.send) dieWithParent();
  shareModules(raycost);
  const executor = createCellExecutor();
  const server = createServer(executor, connectionFile);
  await server.init();
  process.on("message", () => process.send?.(tablesOf(executor)));
  process.send?.({ shell: server.shell.lastEndpoint, iopub: server.iopub.lastEndpoint });
}

/** The launcher of the raycost that is installed around the current folder, or else ours. */
function nearestLauncher(): string {
  try {
    const manifest = createRequire(join(process.cwd(), "cell.js")).resolve("raycost/package.json");
    return join(dirname(manifest), LAUNCHER);
  } catch {
    return packageFile(LAUNCHER);
  }
}

/** Starts the kernel. A notebook in a project with its own raycost gets that version, whichever was registered. */
export function launch(raycost: object, connectionFile: string): void {
  const nearest = nearestLauncher();
  if (nearest !== packageFile(LAUNCHER)) {
    requireModule(nearest);
    return;
  }
  serve(raycost, connectionFile).catch((error: unknown) => {
    console.error(error);
    process.exit(1);
  });
}
