import statistics
import sys

from operators import DEFAULT, FLOOR, OURS, TUNED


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

    def ratio(self, measure: str) -> str:
        theirs = self.instead.get(measure, measure)
        if (
            DEFAULT not in self.rows[theirs]
            or OURS not in self.rows[measure]
            or self.median(measure, OURS) <= 0
        ):
            return ""
        return f"{self.median(theirs, DEFAULT) / self.median(measure, OURS):.1f}"

    def table(self) -> str:
        """In Markdown: medians, with the least and the most."""
        columns = [OURS, DEFAULT, TUNED, FLOOR]
        lines = [["", *columns, f"{DEFAULT} ÷ {OURS}"], ["---"] * (len(columns) + 2)]
        lines += [[row, *(self.cell(row, who) for who in columns), self.ratio(row)] for row in self.rows]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)
