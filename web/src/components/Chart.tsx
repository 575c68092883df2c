import { useEffect, useRef } from "react";
import UPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { useTheme } from "./theme";

export interface Line {
  label: string;
  values: number[];
  /** An index into the theme's colours for charts. */
  color: number;
  /** Dashed, for what was asked for. The others are filled. */
  isLimit?: boolean;
}

interface Props {
  /** Says in words what the chart shows. */
  label: string;
  /** In seconds since 1970. */
  times: number[];
  lines: Line[];
  format: (value: number) => string;
  /** The axis has round numbers of this unit. */
  unit?: number;
}

const HEIGHT = 200;
const COLORS = 6;

function optionsFor(lines: Omit<Line, "values">[], format: Props["format"], width: number): UPlot.Options {
  const style = getComputedStyle(document.documentElement);
  const colorOf = (name: string) => style.getPropertyValue(name).trim();
  const axis = {
    stroke: colorOf("--muted"),
    grid: { stroke: colorOf("--line"), width: 1 },
    ticks: { show: false },
    font: `12px ${style.fontFamily}`,
  };
  return {
    width,
    height: HEIGHT,
    legend: {
      markers: { dash: (_plot, index) => (lines[index - 1]?.isLimit ? "dashed" : "solid"), width: 2 },
    },
    cursor: { drag: { x: false }, y: false },
    scales: { y: { range: (_plot, _min, max) => [0, max > 0 ? max * 1.1 : 1] } },
    axes: [
      { ...axis, space: 80 },
      { ...axis, size: 60, values: (_plot, ticks) => ticks.map(format) },
    ],
    series: [
      { label: "Time" },
      ...lines.map((line) => {
        const color = colorOf(`--chart-${line.color % COLORS}`);
        return {
          label: line.label,
          stroke: color,
          width: line.isLimit ? 1.5 : 2,
          dash: line.isLimit ? [5, 4] : undefined,
          fill: line.isLimit ? undefined : `${color}22`,
          points: { show: false },
          value: (_plot: UPlot, value: number | null) => (value === null ? "–" : format(value)),
        };
      }),
    ],
  };
}

export function Chart({ label, times, lines, format, unit = 1 }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(null);
  const theme = useTheme();
  const shape = JSON.stringify(lines.map(({ label, color, isLimit }) => ({ label, color, isLimit })));
  useEffect(() => {
    const element = holder.current!;
    const options = optionsFor(
      JSON.parse(shape) as Line[],
      (value) => format(value * unit),
      element.clientWidth,
    );
    const made = (plot.current = new UPlot(options, [[]], element));
    const observer = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: HEIGHT }));
    observer.observe(element);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [shape, format, unit, theme]);
  useEffect(() => {
    plot.current?.setData([times, ...lines.map((line) => line.values.map((value) => value / unit))]);
  }, [times, lines, format, unit, theme]);
  return <div className="chart" role="img" aria-label={label} ref={holder} />;
}
