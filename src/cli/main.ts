#!/usr/bin/env node
import { Command } from "commander";
import { showProgress } from "../notebook/progress.js";
import { InterruptError, messageOf, RaycostError } from "../runtime/errors.js";
import { version } from "../runtime/package.js";
import { addExperimentCommands } from "./experiments.js";
import { addExplainCommand } from "./explain.js";
import { addHeatmapCommand } from "./heatmap.js";
import { addNotebookCommands } from "./notebooks.js";
import { addSceneCommands } from "./scenes.js";

const EXIT_FAILED = 1;
const EXIT_MISUSED = 2;
const EXIT_INTERRUPTED = 130;

const program = new Command("raycost")
  .description("What does a ray cost in this scene, with this tree, and why?")
  .version(version)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT_MISUSED));

addNotebookCommands(program);
addHeatmapCommand(program);
addExplainCommand(program);
addSceneCommands(program);
addExperimentCommands(program);
showProgress();

// Commander looks for missing flags before unknown ones, which would hide a misspelling. So they wait.
for (const command of program.commands) {
  for (const option of command.options.filter(({ mandatory }) => mandatory)) {
    option.makeOptionMandatory(false);
    command.hook("preAction", () => {
      if (command.getOptionValue(option.attributeName()) === undefined)
        command.error(`error: required option '${option.flags}' not specified`);
    });
  }
}

program.parseAsync().catch((error: unknown) => {
  // A stack helps only with a fault of ours, not with bad input or a file that cannot be written.
  const isExpected = error instanceof RaycostError || (error instanceof Error && "syscall" in error);
  console.error(isExpected ? messageOf(error) : error);
  process.exitCode = error instanceof InterruptError ? EXIT_INTERRUPTED : EXIT_FAILED;
});
