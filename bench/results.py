import statistics
import sys

from operators import BY_HAND, DEFAULT, FLOOR, OURS, TUNED


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


class Results:
    def __init__(self) -> None:
        self.rows: dict[str, dict[str, list[float]]] = {}
        # For what KubeRay cannot do: the measure of what its users do instead.
        self.instead: dict[str, str] = {}

    def add(self, measure: str, who: str, value: float) -> None:
        """`measure` ends with its unit."""
        self.rows.setdefault(measure, {}).setdefault(who, []).append(value)
        print(f"  {measure}, {who}: {figure(value)}", file=sys.stderr, flush=True)

    def median(self, measure: str, who: str) -> float:
        return statistics.median(self.rows[measure][who])

    def cell(self, measure: str, who: str) -> str:
        values = self.rows[measure].get(who)
        if not values:
            return ""
        spread = f" ({figure(min(values))} to {figure(max(values))})" if min(values) != max(values) else ""
        return figure(self.median(measure, who)) + spread

    def ratio(self, measure: str, other: str) -> str:
        theirs = self.instead.get(measure, measure)
        if (
            other not in self.rows[theirs]
            or OURS not in self.rows[measure]
            or self.median(measure, OURS) <= 0
        ):
            return ""
        return f"{self.median(theirs, other) / self.median(measure, OURS):.1f}"

    def table(self) -> str:
        """In Markdown: medians, with the least and the most."""
        columns = [
            one
            for one in (OURS, DEFAULT, TUNED, FLOOR, BY_HAND)
            if any(one in row for row in self.rows.values())
        ]
        others = [one for one in (DEFAULT, BY_HAND) if one in columns]
        lines = [["", *columns, *(f"{one} ÷ {OURS}" for one in others)]]
        lines.append(["---"] * len(lines[0]))
        for row in self.rows:
            lines.append(
                [row, *(self.cell(row, who) for who in columns), *(self.ratio(row, one) for one in others)]
            )
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)
