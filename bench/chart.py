"""Draws medians as bars, in a panel for each measure, with a line from the least to the most."""

from html import escape

from operators import FLOOR, OURS
from results import Results, figure

PANEL_WIDTH, PANEL_HEIGHT, NAME_WIDTH, BAR_WIDTH, ROW = 440, 130, 115, 260, 22
COLOURS = {OURS: "#d9730d", FLOOR: "#c4c9cf"}


def panel(results: Results, measure: str) -> list[str]:
    scale = BAR_WIDTH / max(max(values) for values in results.rows[measure].values())
    parts = [f'<text y="16" font-weight="bold">{escape(measure)}</text>']
    for row, (who, values) in enumerate(results.rows[measure].items()):
        top, median = 26 + row * ROW, results.median(measure, who)
        least, most = (NAME_WIDTH + value * scale for value in (min(values), max(values)))
        parts += [
            f'<text y="{top + 12}">{who}</text>',
            f'<rect x="{NAME_WIDTH}" y="{top}" width="{max(median * scale, 1):.1f}" height="16" '
            f'fill="{COLOURS.get(who, "#6b8299")}"/>',
            f'<path d="M{least:.1f} {top + 8}H{most:.1f}" stroke="#1f2328"/>',
            f'<text x="{most + 6:.1f}" y="{top + 12}">{figure(median)}</text>',
        ]
    return parts


def svg(results: Results, measures: list[str]) -> str:
    shown = [measure for measure in measures if measure in results.rows]
    size = f'width="{2 * PANEL_WIDTH + 16}" height="{(len(shown) + 1) // 2 * PANEL_HEIGHT + 8}"'
    font = 'font-family="sans-serif" font-size="13" fill="#1f2328"'
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>', f'<rect {size} fill="white"/>']
    for at, measure in enumerate(shown):
        corner = f"{16 + at % 2 * PANEL_WIDTH} {8 + at // 2 * PANEL_HEIGHT}"
        parts += [f'<g transform="translate({corner})">', *panel(results, measure), "</g>"]
    return "\n".join([*parts, "</svg>\n"])
