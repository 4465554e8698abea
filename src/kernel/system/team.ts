/**
 * How threads share one job. A leader runs the job's function. Helpers take the tasks that it
 * spawns and join the loops that it opens. Work ends early by a trap, which the host catches.
 */
import { TEAM } from "./layout";

export enum Status {
  Running = 0,
  Interrupted = 1,
  OutOfMemory = 2,
  Failed = 3,
}

export type Task = (context: usize, argument: i32) => void;

/** Tasks that may wait at once. More than these run where they are spawned. */
const QUEUE_LENGTH = 2048;

/** A 32-bit word that threads share. */
@unmanaged
export class Shared {
  @inline static at(address: usize): Shared {
    return changetype<Shared>(address);
  }
  @inline get value(): i32 {
    return atomic.load<i32>(changetype<usize>(this));
  }
  set value(value: i32) {
    atomic.store<i32>(changetype<usize>(this), value);
  }
  /** Returns the value before. */
  @inline add(amount: i32): i32 {
    return atomic.add<i32>(changetype<usize>(this), amount);
  }
  @inline replace(expected: i32, value: i32): bool {
    return atomic.cmpxchg<i32>(changetype<usize>(this), expected, value) === expected;
  }
  /** Sleeps while the word is `value`, until it is notified or, unless they are -1, `nanoseconds` pass. */
  @inline sleep(value: i32, nanoseconds: i64): void {
    call_indirect<void>(waitAlone.index, changetype<usize>(this), value, nanoseconds);
  }
  lock(): void {
    for (let attempt = 0; !this.replace(0, 1); attempt++) pause(attempt);
  }
  @inline unlock(): void {
    this.value = 0;
  }
}

/**
 * In Node 20, V8's baseline compiler zeroes a local of any function that waits: it spills the 32-bit
 * address as 64 bits. So only this function waits, and it is called through the table, never inlined.
 */
function waitAlone(address: usize, value: i32, nanoseconds: i64): void {
  atomic.wait<i32>(address, value, nanoseconds);
}

/** The team's words, each on a cache line of its own. */
enum Word {
  Job,
  Size,
  Present,
  Status,
  Signal,
  QueueLock,
  Queued,
  Unfinished,
  LoopOwned,
  LoopOpen,
  LoopGuests,
  LoopNext,
  Idle,
}

function word(name: Word): Shared {
  return Shared.at(TEAM + 64 * name);
}

@unmanaged
class Call {
  body: u32;
  context: usize;
  argument: i32;

  @inline static get loop(): Call {
    return changetype<Call>(TEAM + 1024);
  }
  @inline static queued(position: i32): Call {
    return changetype<Call>(TEAM + 2048 + 16 * position);
  }
  @inline set(body: Task, context: usize, argument: i32): void {
    this.body = body.index;
    this.context = context;
    this.argument = argument;
  }
}

/** Spins at first, then sleeps, so that waiting never starves the thread that is waited for. */
function pause(attempt: i32): void {
  if (attempt > 2000) word(Word.Idle).sleep(0, 20_000);
}

function wake(): void {
  word(Word.Signal).add(1);
  atomic.notify(changetype<usize>(word(Word.Signal)), -1);
}

/** Set while this thread traces. What a ray builds, it builds without spawning. */
let tracing: bool = false;
/** Set while the host runs a build on its calling thread, a task at a time. */
let sliced = false;

export class Team {
  @inline static get size(): i32 {
    return word(Word.Size).value;
  }

  /** Stops this thread if the job has been interrupted or has failed. */
  @inline static check(): void {
    if (word(Word.Status).value !== Status.Running) unreachable();
  }

  static setTracing(value: bool): void {
    tracing = value;
  }

  /** Whether work of this many items is worth a task of its own. */
  @inline static shares(items: i32): bool {
    return items >= 2048 || sliced;
  }

  /** Runs `body` now or later, on any thread. `finish` waits for it. */
  static spawn(body: Task, context: usize, argument: i32): void {
    if (!tracing && (sliced || Team.size > 1)) {
      word(Word.QueueLock).lock();
      const position = word(Word.Queued).value;
      if (position < QUEUE_LENGTH) {
        Call.queued(position).set(body, context, argument);
        word(Word.Unfinished).add(1);
        word(Word.Queued).value = position + 1;
      }
      word(Word.QueueLock).unlock();
      wake();
      if (position < QUEUE_LENGTH) return;
    }
    Team.check();
    body(context, argument);
  }

  /** Works until every spawned task has ended. Tasks themselves must not call it. */
  static finish(): void {
    if (!tracing) workWhile(word(Word.Unfinished));
  }

  /** Calls `body` with each index below `count`, on all the threads that have nothing else to do. */
  static forEach(body: Task, context: usize, count: i32): void {
    if (count < 2 || Team.size < 2 || !word(Word.LoopOwned).replace(0, 1)) {
      for (let index = 0; index < count; index++) {
        Team.check();
        body(context, index);
      }
      return;
    }
    Call.loop.set(body, context, count);
    word(Word.LoopNext).value = 0;
    word(Word.LoopOpen).value = 1;
    wake();
    runLoop();
    word(Word.LoopOpen).value = 0;
    for (let attempt = 0; word(Word.LoopGuests).value > 0; attempt++) Team.wait(attempt);
    word(Word.LoopOwned).value = 0;
  }

  /** One round of waiting for another thread, whose loop this one joins if it can. */
  static wait(attempt: i32): void {
    Team.check();
    if (!joinLoop()) pause(attempt);
  }
}

function runLoop(): bool {
  const loop = Call.loop;
  let worked = false;
  for (let index = word(Word.LoopNext).add(1); index < loop.argument; index = word(Word.LoopNext).add(1)) {
    Team.check();
    call_indirect<void>(loop.body, loop.context, index);
    worked = true;
  }
  return worked;
}

function joinLoop(): bool {
  if (!word(Word.LoopOpen).value) return false;
  word(Word.LoopGuests).add(1);
  const worked = word(Word.LoopOpen).value !== 0 && runLoop();
  word(Word.LoopGuests).add(-1);
  return worked;
}

/** Runs the newest task, and says whether there was one. */
export function runTask(): bool {
  word(Word.QueueLock).lock();
  const position = word(Word.Queued).value - 1;
  if (position < 0) {
    word(Word.QueueLock).unlock();
    return false;
  }
  const task = Call.queued(position);
  const body = task.body;
  const context = task.context;
  const argument = task.argument;
  word(Word.Queued).value = position;
  word(Word.QueueLock).unlock();

  call_indirect<void>(body, context, argument);
  if (word(Word.Unfinished).add(-1) === 1) wake();
  return true;
}

function workWhile(condition: Shared): void {
  while (true) {
    const signal = word(Word.Signal).value;
    Team.check();
    if (!condition.value) return;
    if (!joinLoop() && !runTask()) word(Word.Signal).sleep(signal, -1);
  }
}

/** Readies the team for the job numbered `job`. With no threads, the host runs each task itself. */
export function openJob(job: i32, threads: i32): void {
  for (let name = Word.Status; name <= Word.LoopNext; name++) word(name).value = 0;
  word(Word.Size).value = threads;
  word(Word.Job).value = job;
  sliced = threads === 0;
}

/** A helper's part in a job. It returns at once if that job is over, and `leaveJob` must follow. */
export function helpJob(job: i32): void {
  word(Word.Present).add(1);
  if (word(Word.Job).value === job) workWhile(word(Word.Job));
}

export function leaveJob(): void {
  word(Word.Present).add(-1);
}

/** Sends the helpers away, and returns how the job ended. */
export function closeJob(): Status {
  word(Word.Job).value = 0;
  wake();
  for (let attempt = 0; word(Word.Present).value > 0; attempt++) pause(attempt);
  const status = word(Word.Status).value;
  word(Word.Status).value = Status.Running;
  word(Word.Size).value = 1;
  sliced = false;
  return status;
}

/** Makes every thread stop at its next check. The first reason given stands. */
export function stopJob(reason: Status): void {
  word(Word.Status).replace(Status.Running, reason);
  wake();
}
