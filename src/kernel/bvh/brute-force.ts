/** No tree at all: one leaf of every triangle, with no box around it. */
import { settings } from "../settings";
import { ReferenceList } from "./reference";
import { useTopDown } from "./top-down";

function neverSplit(_list: ReferenceList): bool {
  return false;
}

export function useBruteForce(): void {
  settings.bruteForce = true;
  useTopDown(neverSplit);
}
