import { showProgress } from "./progress.js";

export { type NotebookRun, type RunOptions, runNotebook } from "./run.js";
export { show } from "./show.js";

showProgress();
