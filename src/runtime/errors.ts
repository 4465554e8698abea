/** A problem that the caller can fix: a bad option, a bad file, an input past a limit. */
export class RaycostError extends Error {
  override name = "RaycostError";
}

/** Work was stopped by Ctrl-C, a notebook's interrupt or an `AbortSignal`. */
export class InterruptError extends RaycostError {
  override name = "InterruptError";

  constructor() {
    super("Interrupted.");
  }
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
