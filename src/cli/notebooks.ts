import type { Command } from "commander";
import type { RunOptions } from "../notebook/run.js";

const STARTER = "starter.ipynb";

export function addNotebookCommands(program: Command): void {
  program
    .command("init")
    .description("write a notebook to start from")
    .argument("[notebook]", "the file to write", STARTER)
    .action(async (name: string) => {
      const { writeStarter } = await import("../notebook/starter.js");
      console.log(
        `Wrote ${writeStarter(name)}. Execute it with "raycost run", or open it with "raycost lab".`,
      );
    });

  program
    .command("run")
    .description("execute a notebook, with no Python")
    .argument("[notebook]", "an .ipynb file", STARTER)
    .option("-o, --out <folder>", "where to write the executed notebook, its HTML page and its tables", "out")
    .option("--in-place", "also update the notebook itself, if every cell succeeds")
    .action(async (path: string, options: RunOptions) => {
      const { runNotebook } = await import("../notebook/run.js");
      const { notebook, page, tables } = await runNotebook(path, options);
      for (const file of [notebook, page, ...tables]) console.log(`Wrote ${file}`);
      if (options.inPlace) console.log(`Updated ${path}`);
    });

  program
    .command("lab")
    .description("open JupyterLab with the raycost kernel")
    .argument("[arguments...]", "a notebook or a folder, and any of JupyterLab's own options")
    .allowUnknownOption()
    .action(async (args: string[]) => {
      const { openLab } = await import("../notebook/lab.js");
      process.exitCode = await openLab(args);
    });

  program
    .command("install-kernel")
    .description("register the kernel for Jupyter and VS Code")
    .option("--data-dir <folder>", "one of Jupyter's data folders, in place of this user's")
    .action(async ({ dataDir }: { dataDir?: string }) => {
      const { installKernel, kernelName } = await import("../notebook/kernelspec.js");
      console.log(`Wrote ${installKernel(dataDir)}. Choose the kernel "${kernelName.display_name}".`);
    });
}
