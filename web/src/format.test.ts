import { expect, test } from "vitest";
import { formatBytes, formatDuration, formatRelative, spelledOut } from "./format";

test.each([
  [-5, "0s"],
  [59_600, "1m"],
  [330_000, "5m 30s"],
  [3_605_000, "1h"],
  [187_200_000, "2d 4h"],
])("%d ms take %s", (milliseconds, text) => expect(formatDuration(milliseconds)).toBe(text));

test("a time is told from now", () => {
  expect([-330_000, 1000, 330_000].map(formatRelative)).toEqual(["5m ago", "just now", "in 5m 30s"]);
});

test("sizes are binary", () => {
  expect([0, 1023, 1536, 2 ** 52].map(formatBytes)).toEqual([
    "0 bytes",
    "1,023 bytes",
    "1.5 KiB",
    "4,096 TiB",
  ]);
});

test("a reason keeps its abbreviations", () => {
  expect(["OutOfMemory", "OOMKilled"].map(spelledOut)).toEqual(["Out of memory", "OOMKilled"]);
});
