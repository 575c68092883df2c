import { expect, test } from "vitest";
import { spansOf, splitAtMatches } from "./ansi";

test("colours become classes, and markup stays text", () => {
  expect(spansOf("\x1b[1;31m<b>no</b>\x1b[0m\x1b[2K yes")).toEqual([
    { text: "<b>no</b>", className: "ansi-red ansi-bold" },
    { text: " yes", className: "" },
  ]);
});

test.each([
  ["92", "green"],
  ["38;5;196", "red"],
  ["38;2;20;200;220", "cyan"],
])("the colour %s is shown as %s", (code, name) => {
  expect(spansOf(`\x1b[${code}mx`)).toEqual([{ text: "x", className: `ansi-${name}` }]);
});

test("a search is for plain text", () => {
  expect(splitAtMatches("a (B.) c bb", "(b.)")).toEqual(["a ", "(B.)", " c bb"]);
});
