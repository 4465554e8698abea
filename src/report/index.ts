export type { ExplainOptions } from "../explain/diagnose.js";
export { explain, type Report } from "./explain/report.js";
