/**
 * Where trees live. One long-lived workspace holds the tree in use. When another needs the room, the
 * first is copied out to plain arrays, which the garbage collector accounts for and shared memory is not.
 */
import { RaycostError } from "./errors.js";
import { stopIfInterrupted } from "./interrupt.js";
import { Turns } from "./turns.js";
import { Workspace, workspaceBytes } from "./workspace.js";

/** Memory never shrinks, so a workspace that has written this much more than it holds is replaced. */
const MAX_WASTE_BYTES = 2 ** 30;
const IDLE_MS = 5000;

/** The two ends of a workspace that a tree fills. */
interface Image {
  arena: Uint8Array;
  heap: Uint8Array;
}

/** A workspace, and the tree that is in it. */
class Seat {
  readonly workspace = new Workspace();
  private occupant?: WeakRef<Store>;
  private highestArena = 0;
  private lowestHeap = workspaceBytes();

  holds(store: Store): boolean {
    return this.occupant?.deref() === store;
  }

  /** Empties the workspace for `store`, and copies that back in if it has been copied out. */
  admit(store?: Store): void {
    if (store && this.holds(store)) return;
    this.vacate();
    const { workspace } = this;
    workspace.kernel.resetStore();
    if (store?.image) {
      const { arena, heap } = store.image;
      workspace.view(Uint8Array, workspace.kernel.storeStart(), arena.length).set(arena);
      workspace.view(Uint8Array, workspaceBytes() - heap.length, heap.length).set(heap);
    }
    this.occupant = store && new WeakRef(store);
  }

  vacate(): void {
    const store = this.occupant?.deref();
    if (store && !store.disposed && !store.image) {
      const { arena, heap } = this.contents();
      store.image = { arena: arena.slice(), heap: heap.slice() };
    }
    this.occupant = undefined;
  }

  /** Call after each job. */
  isWasteful(): boolean {
    const { kernel } = this.workspace;
    this.highestArena = Math.max(this.highestArena, kernel.arenaTop() >>> 0);
    this.lowestHeap = Math.min(this.lowestHeap, kernel.heapLowest() >>> 0);
    const written = this.highestArena + workspaceBytes() - this.lowestHeap;
    const { arena, heap } = this.contents();
    const held = this.occupant?.deref()?.disposed === false ? arena.length + heap.length : 0;
    return written - held > Math.max(MAX_WASTE_BYTES, held);
  }

  private contents(): Image {
    const { workspace } = this;
    const { kernel } = workspace;
    const [start, top, bottom] = [kernel.storeStart(), kernel.arenaTop() >>> 0, kernel.heapBottom() >>> 0];
    return {
      arena: workspace.view(Uint8Array, start, top - start),
      heap: workspace.view(Uint8Array, bottom, workspaceBytes() - bottom),
    };
  }
}

let main: Seat | undefined;
/** For synchronous work, which cannot wait for the main workspace. */
let spare: Seat | undefined;
const turns = new Turns();
let busy = false;
let idleTimer: NodeJS.Timeout | undefined;

/** Callers take turns, so any number of builds and renders may be awaited together. */
function inTurn<Result>(work: (seat: Seat) => Promise<Result>): Promise<Result> {
  return turns.take(async () => {
    const seat = (main ??= new Seat());
    busy = true;
    clearTimeout(idleTimer);
    try {
      return await work(seat);
    } finally {
      busy = false;
      if (seat.isWasteful()) idleTimer = setTimeout(retire, IDLE_MS).unref();
    }
  });
}

function retire(): void {
  main?.vacate();
  main?.workspace.pool.dismiss();
  main = undefined;
}

/** Runs synchronous work in the spare workspace, which is empty or holds a copy of `store`. */
export function inSpareWorkspace<Result>(work: (workspace: Workspace) => Result, store?: Store): Result {
  const seat = (spare ??= new Seat());
  try {
    seat.admit(store);
    return work(seat.workspace);
  } finally {
    seat.vacate();
    if (seat.isWasteful()) spare = undefined;
  }
}

/** The kernel's data of one tree, wherever that is at present. */
export class Store {
  /** Absent while the workspace has the only up-to-date copy. */
  image?: Image;
  disposed = false;

  /** Gives `fill` an empty workspace to make a tree in. */
  static create<Result>(
    fill: (workspace: Workspace, store: Store) => Promise<Result>,
    signal: AbortSignal,
  ): Promise<Result> {
    const store = new Store();
    return store.use(
      async (workspace) => {
        try {
          return await fill(workspace, store);
        } catch (error) {
          store.dispose();
          throw error;
        }
      },
      { signal },
    );
  }

  /** Waits its turn, and runs `work` with the tree in the workspace. Work that `grows` the tree must say so. */
  use<Result>(
    work: (workspace: Workspace) => Promise<Result>,
    { grows, signal }: { grows?: boolean; signal?: AbortSignal } = {},
  ): Promise<Result> {
    this.checkAlive();
    return inTurn((seat) => {
      this.checkAlive();
      // Work that was interrupted while it waited must not copy trees out and in before it says so.
      if (signal) stopIfInterrupted(signal);
      seat.admit(this);
      if (grows) this.image = undefined;
      return work(seat.workspace);
    });
  }

  /** Reads the tree at once, whatever else is running. */
  inspect<Result>(read: (workspace: Workspace) => Result): Result {
    this.checkAlive();
    if (busy && !main?.holds(this)) return inSpareWorkspace(read, this);
    main ??= new Seat();
    main.admit(this);
    return read(main.workspace);
  }

  dispose(): void {
    this.disposed = true;
    this.image = undefined;
  }

  private checkAlive(): void {
    if (this.disposed) throw new RaycostError("This tree has been disposed. Build it again.");
  }
}
