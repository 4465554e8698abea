/** What a page knows of its frames. Each column is an index into `packed`, since frames share many. */
export interface HoverData {
  width: number;
  height: number;
  objects: string[];
  frames: { name: string; object: number; triangle: number; counters: Record<string, number> }[];
  /** Base64 of deflated 32-bit integers: all their lowest bytes, then all the next, and so on. */
  packed: string[];
}

/** Runs in the browser, from its own text: it may use nothing else in this file. */
export function startHover(): void {
  const tip = document.getElementById("tip") as HTMLElement;
  const data: HoverData = JSON.parse(tip.dataset.frames as string);
  const unpacked: Promise<ArrayBuffer>[] = [];
  let latest: PointerEvent | undefined;

  async function read(column: number, pixel: number): Promise<number> {
    unpacked[column] ??= new Response(
      new Blob([Uint8Array.from(atob(data.packed[column]), (letter) => letter.charCodeAt(0))])
        .stream()
        .pipeThrough(new DecompressionStream("deflate")),
    ).arrayBuffer();
    const bytes = new Uint8Array(await unpacked[column]);
    return [0, 1, 2, 3].reduce(
      (value, at) => value | (bytes[(at * bytes.length) / 4 + pixel] << (8 * at)),
      0,
    );
  }

  async function describe(frame: HoverData["frames"][number], x: number, y: number): Promise<string[][]> {
    const pixel = y * data.width + x;
    const triangle = await read(frame.triangle, pixel);
    const rows = [
      [frame.name, `pixel (${x}, ${y})`],
      ["object", triangle < 0 ? "nothing was hit" : data.objects[await read(frame.object, pixel)]],
      ["triangle", triangle < 0 ? "–" : String(triangle)],
    ];
    for (const [name, column] of Object.entries(frame.counters))
      rows.push([name, (await read(column, pixel)).toLocaleString("en-US")]);
    return rows;
  }

  async function point(event: PointerEvent): Promise<void> {
    latest = event;
    const panel = event.target as HTMLElement;
    if (panel.dataset.frame === undefined) {
      tip.hidden = true;
      return;
    }
    const box = panel.getBoundingClientRect();
    const pixelAt = (share: number, size: number): number =>
      Math.max(0, Math.min(size - 1, Math.floor(share * size)));
    const x = pixelAt((event.clientX - box.left) / box.width, data.width);
    const y = pixelAt((event.clientY - box.top) / box.height, data.height);
    const rows = await describe(data.frames[Number(panel.dataset.frame)], x, y);
    if (latest !== event) return;

    const table = document.createElement("table");
    for (const cells of rows) {
      const row = table.insertRow();
      for (const cell of cells) row.insertCell().textContent = cell;
    }
    tip.replaceChildren(table);
    tip.hidden = false;
    const beside = (at: number, size: number, room: number): string =>
      `${at + 16 + size < room ? at + 16 : Math.max(0, at - 16 - size)}px`;
    tip.style.left = beside(event.clientX, tip.offsetWidth, window.innerWidth);
    tip.style.top = beside(event.clientY, tip.offsetHeight, window.innerHeight);
  }

  document.addEventListener("pointermove", point);
  document.addEventListener("pointerdown", point);
}
