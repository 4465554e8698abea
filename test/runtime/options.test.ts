import { expect, test } from "vitest";
import { unknownName } from "../../src/runtime/options.js";

test.each([
  ["SBVH", ["none", "sbvh"], "sbvh"],
  ["eop", ["lcv", "epo"], "epo"],
  ["lazyDepht", ["lazy", "lazyDepth"], "lazyDepth"],
  ["leaf", ["lazy", "maxLeafSize"], "maxLeafSize"],
  ["Rope", ["Hull", "Pole", "rigging_rope_01"], "rigging_rope_01"],
  ["kd-tree", ["binned", "kd"], "kd"],
  ["size", ["seed", "signal", "width"], undefined],
  ["position", ["eye", "fov", "up"], undefined],
  ["ship", ["herd"], undefined],
])("%s among %j suggests %s", (name, valid, meant) => {
  expect(/Did you mean "(.*)"/.exec(unknownName("name", name, valid).message)?.[1]).toBe(meant);
});
