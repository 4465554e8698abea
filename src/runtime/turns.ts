/** Runs jobs one at a time, in the order that they came. One that fails does not stop the next. */
export class Turns {
  private last: Promise<void> = Promise.resolve();

  take<Result>(work: () => Promise<Result>): Promise<Result> {
    const turn = this.last.then(work);
    // The queue must not hold a result, or the last one could never be collected.
    this.last = turn.then(
      () => {},
      () => {},
    );
    return turn;
  }
}
