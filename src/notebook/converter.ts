/** Type-checks cells and turns them into JavaScript: tslab's converter, with its mistakes worked around. */
import type { CompilerOptions, Node } from "@tslab/typescript-for-tslab";
import type { Converter } from "tslab/dist/converter.js";
import { sharedTypes } from "./modules.js";
import { type Compiler, type ConverterModule, tslabRequire } from "./tslab.js";

const COMPILER = "@tslab/typescript-for-tslab";

/** tslab has no setting for compiler options, so it is handed a compiler that adds ours. */
function loadConverter(compiler: Compiler): ConverterModule {
  const load = tslabRequire();
  const createHost = compiler.createWatchCompilerHost as (...args: unknown[]) => unknown;
  const loaded = load.cache[load.resolve(COMPILER)] as NodeJS.Module;
  loaded.exports = {
    ...compiler,
    createWatchCompilerHost: (files: string[], options: CompilerOptions, ...rest: unknown[]) =>
      createHost(files, { ...options, ...sharedTypes() }, ...rest),
  };
  try {
    return load("./converter.js");
  } finally {
    loaded.exports = compiler;
  }
}

/**
 * tslab finds an earlier cell's variables by rewriting their names. It misses the `alpha` of `{ alpha }`,
 * and wrongly rewrites the `sah` of `const { sah: cost } = stats`. Both have spellings that it gets right.
 */
function spellOutProperties(compiler: Compiler, source: string): string {
  const file = compiler.createSourceFile("cell.ts", source, compiler.ScriptTarget.Latest, true);
  let spelled = "";
  let copied = 0;
  const replace = (node: Node, text: string): void => {
    spelled += source.slice(copied, node.getStart()) + text;
    copied = node.getEnd();
  };
  const visit = (node: Node): void => {
    if (compiler.isShorthandPropertyAssignment(node)) {
      replace(node.name, `${node.name.text}: ${node.name.text}`);
    } else if (
      compiler.isBindingElement(node) &&
      node.propertyName &&
      compiler.isIdentifier(node.propertyName)
    ) {
      replace(node.propertyName, `"${node.propertyName.text}"`);
    }
    node.forEachChild(visit);
  };
  visit(file);
  return spelled + source.slice(copied);
}

/** A converter for cells that run in the current folder. Close it to let the process end. */
export function createCellConverter(): Converter {
  const compiler: Compiler = tslabRequire()(COMPILER);
  const converter = loadConverter(compiler).createConverter();
  return {
    ...converter,
    convert(declarations, source) {
      const result = converter.convert(declarations, spellOutProperties(compiler, source));
      if (result.diagnostics.length === 0) return result;
      // An error's column must point into the cell as it was typed.
      const asTyped = converter.convert(declarations, source);
      return asTyped.diagnostics.length > 0 ? asTyped : result;
    },
  };
}
