import Anser from "anser";

export interface Span {
  text: string;
  className: string;
}

const NAMES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

/** The nearest of the eight colours. A program's own shades would be unreadable in one theme or the other. */
function nameOf(color: string, exact: string | null): string | undefined {
  const palette = /^ansi-palette-(\d+)$/.exec(color);
  const cube = palette ? Number(palette[1]) - 16 : -1;
  const parts =
    exact?.split(",").map(Number) ??
    (cube >= 0 && cube < 216 ? [36, 6, 1].map((step) => Math.floor(cube / step) % 6) : null);
  if (!parts) return NAMES.find((name) => color.endsWith(name));
  const most = Math.max(...parts);
  return NAMES[parts.reduce((bits, part, place) => bits + (part > most * 0.6 ? 2 ** place : 0), 0)];
}

/** Splits a line at its ANSI colours, and drops every other escape sequence. */
export function spansOf(line: string): Span[] {
  if (!line.includes("\x1b")) return [{ text: line, className: "" }];
  return Anser.ansiToJson(line, { use_classes: true, remove_empty: true }).map((part) => {
    const color = part.fg && nameOf(part.fg, part.fg_truecolor);
    const classes = [color && `ansi-${color}`, ...part.decorations.map((one) => `ansi-${one}`)];
    return { text: part.content.replaceAll("\x1b", ""), className: classes.filter(Boolean).join(" ") };
  });
}

/** Also for recorded messages, in which the escape character is spelled out. */
export const withoutEscapes = (text: string) =>
  Anser.ansiToText(text.replace(/\\(x1[bB]|u001[bB])/g, "\x1b"));

/** Splits `text` so that every second piece is an occurrence of `wanted`, in any case. */
export function splitAtMatches(text: string, wanted: string): string[] {
  return wanted ? text.split(new RegExp(`(${wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i")) : [text];
}
