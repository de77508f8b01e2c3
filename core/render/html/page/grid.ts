// Draws the grid of a heat map, and defines its colour scales.
import { shade } from "./colours";
import { fill, html } from "./dom";
import { shortenerOf, type Shorten } from "./names";
import { withTip, type Tip } from "./tooltip";

export interface Square {
  row: number;
  column: number;
  /** Null if the value is unknown. */
  value: number | null;
  isBlamed: boolean;
  hasFailed?: boolean;
  tip: () => Tip;
  /** What a click opens in the panel. */
  subject: string;
}

export interface Scale {
  /** Maps a value to a strength from -1 to 1. Only `ratioScale` goes below 0. */
  strength: (value: number) => number;
  text: (value: number) => string;
  /** The values that the legend shows. */
  samples: number[];
}

export function linearScale(squares: Square[], text: Scale["text"]): Scale {
  const most = squares.reduce((high, { value }) => Math.max(high, value ?? 0), 0) || 1;
  return { strength: (value) => value / most, text, samples: [0, most / 4, most / 2, most] };
}

/** A diverging scale around 1, which reaches full colour at 1/3 and at 3. */
export const ratioScale: Scale = {
  strength: (value) => Math.max(-1, Math.min(1, Math.log(value) / Math.log(3))),
  text: (value) => `${value.toFixed(value < 0.095 ? 2 : value < 9.95 ? 1 : 0)}×`,
  samples: [1 / 3, 2 / 3, 1, 1.5, 2, 3],
};

function squareStyle(scale: Scale, value: number | null): string {
  if (value === null) return "";
  const strength = scale.strength(value);
  const variable = scale === ratioScale && strength > 0 ? "--heat-high" : "--heat-low";
  const ink = Math.abs(strength) > 0.68 ? ";color:var(--panel)" : "";
  return `background:${shade(variable, Math.abs(strength))}${ink}`;
}

export function drawGrid(
  into: HTMLElement,
  rows: string[],
  columns: string[],
  squares: Square[],
  scale: Scale,
): void {
  const hasFigures = columns.length <= 20;
  const isUpright =
    columns.length <= 8 || (hasFigures && columns.every((name) => name.length <= 7));
  const place = (row: number, column: number): string => `grid-area:${row + 2}/${column + 2}`;
  const widest = squares.reduce(
    (most, { value }) => Math.max(most, scale.text(value ?? 0).length),
    0,
  );
  const size = hasFigures
    ? `minmax(${Math.max(44, widest * 7 + 6)}px,${isUpright ? 120 : 84}px)`
    : "minmax(12px,30px)";
  const style = `grid-template-columns:max-content repeat(${columns.length},${size})`;
  const cells = squares.map(({ row, column, value, isBlamed, hasFailed, tip, subject }) => {
    const figure = !hasFigures ? "" : value === null ? "?" : scale.text(value);
    const attributes = {
      class: `square${isBlamed ? " blamed" : ""}${hasFailed ? " has-failed" : ""}${value === null ? " unknown" : ""}`,
      style: `${place(row, column)};${squareStyle(scale, value)}`,
    };
    return withTip(html("div", attributes, [figure]), tip, subject);
  });
  const heading = (name: string, shorten: Shorten, className: string, at: string): HTMLElement =>
    html("div", { class: className, style: at, title: name }, [shorten(name)]);
  const [shortColumn, shortRow] = [shortenerOf(columns, 16), shortenerOf(rows, 24)];
  const key = scale.samples.map((value) =>
    html("span", { style: squareStyle(scale, value) }, [scale.text(value)]),
  );
  if (squares.some(({ value }) => value === null))
    key.push(html("span", {}, [html("span", { class: "swatch unknown" }), "unknown"]));
  fill(into, [
    html("div", { class: hasFigures ? "heat" : "heat dense", style }, [
      ...columns.map((name, i) =>
        heading(name, shortColumn, isUpright ? "top" : "top turned", place(-1, i)),
      ),
      ...rows.map((name, i) => heading(name, shortRow, "side", place(i, -1))),
      ...cells,
    ]),
    html("div", { class: "key" }, key),
  ]);
}
