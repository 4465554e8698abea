import { RaycostError } from "../../../runtime/errors.js";
import { compose, identity, type Matrix } from "../../transform.js";
import { quote } from "../scanner.js";
import { Parameters, type Statement } from "./statement.js";

/** What `AttributeBegin` saves, of all that bears on geometry. */
export interface Attributes {
  /** The current transform at the start of the shutter's time. The one at its end is not kept. */
  readonly transform: Matrix;
  /** False after `ActiveTransform EndTime`. */
  readonly movesStart: boolean;
  readonly material?: string;
  readonly shapeDefaults: Parameters;
}

/** pbrt's graphics state: the current attributes, and the blocks that are open. */
export class GraphicsState {
  current: Attributes = { transform: identity, movesStart: true, shapeDefaults: new Parameters() };
  readonly namedTransforms: Map<string, Matrix> = new Map();
  private readonly blocks: { readonly opener: Statement; readonly saved: Attributes }[] = [];

  /** The statement that began the innermost open block. */
  get openBlock(): Statement | undefined {
    return this.blocks.at(-1)?.opener;
  }

  update(changes: Partial<Attributes>): void {
    this.current = { ...this.current, ...changes };
  }

  setTransform(transform: Matrix): void {
    if (this.current.movesStart) this.update({ transform });
  }

  concatenate(matrix: Matrix): void {
    this.setTransform(compose(this.current.transform, matrix));
  }

  activate(times: string): void {
    if (!["All", "StartTime", "EndTime"].includes(times)) {
      throw new RaycostError(`ActiveTransform takes All, StartTime or EndTime, not ${quote(times)}`);
    }
    this.update({ movesStart: times !== "EndTime" });
  }

  begin(opener: Statement): void {
    if (opener.directive !== "ObjectBegin") opener.numbers(0);
    this.blocks.push({ opener, saved: this.current });
  }

  /** An end with no beginning is passed over, as pbrt does: published scenes have them. */
  end(closer: Statement): void {
    closer.numbers(0);
    const saved = this.blocks.pop()?.saved;
    if (!saved) return;
    const { transform, movesStart } = saved;
    this.current = closer.directive === "TransformEnd" ? { ...this.current, transform, movesStart } : saved;
  }
}
