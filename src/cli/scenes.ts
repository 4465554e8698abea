import type { Command } from "commander";

export function addSceneCommands(program: Command): void {
  program
    .command("scenes")
    .description("list the scenes that have names")
    .action(async () => {
      const { listScenes } = await import("../scene/catalogue.js");
      const { table } = await import("../figure/table.js");
      const rows = listScenes().map(({ name, kind, present, summary }) => ({
        name,
        kind,
        here: present ? "yes" : "no",
        summary,
      }));
      console.log(table(rows).text());
    });

  program
    .command("fetch")
    .description("download a published scene into the cache, after showing its credit and terms")
    .argument("<name>", 'a name from "raycost scenes"')
    .action(async (name: string) => {
      const { fetchScene } = await import("../scene/fetch.js");
      console.log(await fetchScene(name));
    });
}
