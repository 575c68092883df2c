import { expect, test } from "vitest";
import { LINE_HEIGHT, scrolling } from "./scrolling";

test.each([3, 1000, 1_000_000, 30_000_000])("each of %d lines can be brought into view", (total) => {
  const log = scrolling(total, 600);
  for (const line of [0, 1, Math.floor(total / 3), total - 1]) {
    const top = log.centring(line);
    const { first, end, offset } = log.visibleAt(top, 5);
    expect(end - first).toBeLessThan(45);
    expect(line).toBeLessThan(end);
    const place = offset + (line - first) * LINE_HEIGHT - top;
    expect(place).toBeGreaterThan(-1);
    expect(place + LINE_HEIGHT).toBeLessThan(601);
  }
});
