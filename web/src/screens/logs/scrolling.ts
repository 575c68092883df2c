export const LINE_HEIGHT = 20;

/** Browsers cannot lay out a taller element. A longer log scrolls faster than the scrollbar moves. */
const MOST_PIXELS = 16_000_000;

/** Maps between the scroll position of a view that is `height` tall, and the lines of a log. */
export function scrolling(total: number, height: number) {
  const contentHeight = Math.min(total * LINE_HEIGHT, MOST_PIXELS);
  const range = Math.max(0, contentHeight - height);
  const speed = range > 0 ? (total * LINE_HEIGHT - height) / range : 1;
  return {
    contentHeight,
    /** The lines that are in view or close to it, and where the first of them is drawn. */
    visibleAt: (scrollTop: number, margin: number) => {
      const position = Math.min(scrollTop, range);
      const top = position * speed;
      const first = Math.max(0, Math.floor(top / LINE_HEIGHT) - margin);
      const end = Math.min(total, Math.ceil((top + height) / LINE_HEIGHT) + margin);
      return { first, end, offset: position + first * LINE_HEIGHT - top };
    },
    /** The scroll position that has this line, counted from 0, in the middle. */
    centring: (line: number) =>
      Math.min(range, Math.max(0, ((line + 0.5) * LINE_HEIGHT - height / 2) / speed)),
  };
}
