// The charts of the predicted wall time and slot-hours for other numbers of slots.
import { rowsOf, type Fields, type Table } from "./data";
import { fill, html, note, onWidth, section, svg } from "./dom";
import { count, duration, figure, axisTime, percent, real, roundStep, timeStep } from "./format";
import { chart, tipLine, withTip, type Tip } from "./tooltip";

const height = 220;
const inset = { left: 62, right: 30, top: 24, bottom: 24 };

function tipOf(row: Fields): Tip {
  return {
    title: `${figure(row.cell("slots"), "count")} slots${row.cell("as_run") ? ", as many as it had" : ""}`,
    lines: [
      ["wall time", figure(row.cell("wall_ns"), "ns")],
      ["slot-hours", figure(row.cell("slot_hours"), "")],
      ["in use", figure(row.cell("utilization"), "ratio")],
      tipLine("price", row, "price", "money"),
    ],
  };
}

function drawCurve(rows: Fields[], column: string, width: number): SVGElement {
  const isTime = column === "wall_ns";
  const values = rows.map((row) => row.number(column) ?? 0);
  const slots = rows.map((row) => row.number("slots") ?? 1);
  const step = (isTime ? timeStep : roundStep)((Math.max(...values) || 1) / 4);
  const steps = Math.max(1, Math.ceil(Math.max(...values) / step));
  const [fewest, most] = [Math.min(...slots), Math.max(...slots)];
  const x = (i: number): number =>
    inset.left +
    14 +
    (width - inset.left - inset.right - 14) *
      (most > fewest ? Math.log(slots[i] / fewest) / Math.log(most / fewest) : 0.5);
  const y = (value: number): number =>
    height - inset.bottom - ((height - inset.top - inset.bottom) * value) / (steps * step);
  const grid = Array.from({ length: steps + 1 }, (_, i) => i * step).flatMap((value) => [
    svg("rect", {
      x: inset.left,
      y: y(value),
      width: width - inset.left,
      height: 1,
      class: "grid",
    }),
    svg("text", { x: inset.left - 6, y: y(value) + 4, "text-anchor": "end" }, [
      isTime ? axisTime(value, step) : real(value),
    ]),
  ]);
  const points = rows.flatMap((row, i) => {
    const asRun = row.cell("as_run") === true;
    const dot = svg("circle", {
      cx: x(i),
      cy: y(values[i]),
      r: 5,
      class: asRun ? "point as-run" : "point",
    });
    return [
      withTip(dot, () => tipOf(row)),
      svg("text", { x: x(i), y: height - 6, "text-anchor": "middle" }, [count(slots[i])]),
      asRun &&
        svg("text", { x: x(i), y: y(values[i]) - 12, "text-anchor": "middle", class: "type" }, [
          `its own slots: ${isTime ? duration(values[i]) : real(values[i])}`,
        ]),
    ];
  });
  const line = values.map((value, i) => `${x(i)},${y(value)}`).join(" ");
  return svg("svg", { width, height }, [
    ...grid,
    svg("polyline", { points: line, class: "curve" }),
    ...points,
  ]);
}

export function scalingSection(table: Table): HTMLElement {
  const rows = rowsOf(table).sort((a, b) => (a.number("slots") ?? 0) - (b.number("slots") ?? 0));
  const panels = [
    ["wall_ns", "Wall time, by the number of slots"],
    ["slot_hours", "Slot-hours, by the number of slots"],
  ].map(([column, title]) => {
    const picture = chart("curve-frame", title);
    onWidth(picture, (width) => {
      fill(picture, [drawCurve(rows, column, width)]);
    });
    return html("div", {}, [html("h3", {}, [title]), picture]);
  });
  const replayRatio = rows.find((row) => row.cell("as_run"))?.number("of_recorded_wall") ?? null;
  return section("scaling", "Scaling", [
    html("div", { class: "pair" }, panels),
    note([
      "The run is replayed with each task as long as it was, so this is too hopeful where tasks compete for a disk or a network.",
      replayRatio !== null &&
        `On its own slots, the replay takes ${percent(replayRatio)} of the time that it really took.`,
    ]),
  ]);
}
