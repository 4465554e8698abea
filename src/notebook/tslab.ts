/** The inner parts of tslab that our kernel is made of. They are not public, so its version is pinned. */
import { createRequire } from "node:module";
import type { Converter } from "tslab/dist/converter.js";
import type { Publisher, Socket } from "zeromq";
import { requireModule } from "../runtime/package.js";

/** Resolves modules as tslab does, to reach its own compiler and its own Node types. */
export function tslabRequire(): NodeJS.Require {
  return createRequire(requireModule.resolve("tslab"));
}

export type Compiler = typeof import("@tslab/typescript-for-tslab");
export type ConverterModule = { createConverter(): Converter };
export type ExecutorModule = typeof import("tslab/dist/executor.js");

export interface Message {
  header: { msg_type: string };
  content: object;
  createReply(): Message;
  signAndSend(key: string, socket: Socket): void;
}

export type Writers = [
  writeStream: (name: string, text: string) => void,
  writeDisplay: (content: object, update: boolean) => void,
];

export interface Handler {
  /** Queues a cell. After a failure, the cells that are waiting are answered with the status "abort". */
  handleExecute(request: object, ...writers: Writers): Promise<object>;
  /** Runs a cell when its turn has come. */
  handleExecuteImpl(request: object, ...writers: Writers): Promise<unknown>;
}

export interface Server {
  handler: Handler;
  connInfo: { key: string };
  iopub: Publisher;
  shell: Socket;
  init(): Promise<void>;
  bindSocket(socket: Socket, port: number): Promise<void>;
  handleExecute(socket: Socket, request: Message): Promise<void>;
  close(): void;
}

export interface JupyterModule {
  JupyterHandlerImpl: new (executor: object, isJavaScript: boolean) => Handler;
  ZmqServer: new (handler: Handler, connectionFile: string) => Server;
}
