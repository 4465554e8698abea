import { joinLines, type Output } from "../report/notebook-format.js";

/** The content of a message on Jupyter's output channel. Which fields it has depends on its type. */
export type Content = Record<string, unknown> & { transient?: { display_id?: string } };

/** What a cell has shown so far, kept as Jupyter keeps it. */
export class Outputs {
  readonly list: Output[] = [];
  private readonly displayIds = new WeakMap<Output, string | undefined>();

  receive(type: string, { transient, ...content }: Content): void {
    const last = this.list.at(-1);
    if (type === "stream" && last?.output_type === "stream" && last.name === content.name) {
      last.text = joinLines(last.text) + content.text;
    } else if (type === "stream" || type === "display_data" || type === "error") {
      const output = { output_type: type, ...content } as Output;
      this.list.push(output);
      this.displayIds.set(output, transient?.display_id);
    } else if (type === "update_display_data") {
      for (const output of this.list) {
        if (this.displayIds.get(output) === transient?.display_id) Object.assign(output, content);
      }
    } else if (type === "clear_output") {
      this.list.length = 0;
    }
  }

  /** The messages that would show these outputs again. */
  messages(): [type: string, content: Content][] {
    return this.list.map((output) => {
      const { output_type: type, ...content } = output;
      const id = this.displayIds.get(output);
      return [type, id ? { ...content, transient: { display_id: id } } : content];
    });
  }
}
