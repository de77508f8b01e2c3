// The chart of each group's durations: a histogram, with the quartiles and extremes below it.
import { colourOf, groupRanks } from "./colours";
import { paged } from "./controls";
import { rowsOf, type Distributions, type Fields, type Run } from "./data";
import { fill, html, note, onWidth, section, svg } from "./dom";
import { count, counted, duration, axisTime } from "./format";
import { groupCells, groupName } from "./names";
import { chart, tipLine, withTip, type Tip } from "./tooltip";

function tipOf(group: Fields): Tip {
  const times = ["min", "q1", "median", "q3", "p95", "p99", "max", "mean", "total"];
  return {
    title: groupName(group),
    lines: [
      tipLine("tasks", group, "count", "count"),
      tipLine("failed", group, "failed", "count"),
      ...times.map((name) => tipLine(name, group, `${name}_ns`, "ns")),
    ],
  };
}

/** Returns round times for the axis: about one per power of ten, or more in a narrow range. */
function ticksOf(low: number, high: number): number[] {
  const powers = Array.from({ length: 11 }, (_, i) => 10 ** i);
  const coarse = [...powers, 60e9, 600e9, 3600e9, 36000e9, 360000e9];
  const isWithin = (ns: number): boolean => ns >= low && ns <= high;
  if (coarse.filter(isWithin).length >= 3) return coarse.filter(isWithin);
  const seconds = [20, 30, 120, 300, 1200, 1800, 7200, 18000, 72000, 180000].map(
    (each) => each * 1e9,
  );
  const fine = powers.slice(0, -1).flatMap((power) => [2 * power, 5 * power]);
  return [...coarse, ...fine, ...seconds].filter(isWithin);
}

export function distributionsSection(run: Run, data: Distributions): HTMLElement {
  const ranks = groupRanks(run);
  const groups = rowsOf(data.groups);
  const nameOf = groupCells(groups);
  const share = (ns: number): number =>
    Math.log(Math.max(ns, data.low) / data.low) / Math.log(data.high / data.low);
  const at = (part: number): string => `${(100 * part).toFixed(2)}%`;
  const ticks = ticksOf(data.low, data.high).sort((a, b) => a - b);
  const range = (
    group: Fields,
    from: string,
    to: string,
    y: number,
    height: number,
  ): SVGElement | null => {
    const [low, high] = [group.number(from), group.number(to)];
    if (low === null || high === null) return null;
    return svg("rect", {
      x: at(share(low)),
      width: at(share(high) - share(low)),
      y,
      height,
      class: "range",
    });
  };
  const drawRow = (group: Fields, number: number): HTMLElement => {
    const histogram = data.histograms[number];
    const most = Math.max(...histogram.map(([, tasks]) => tasks));
    const colour = colourOf(ranks.get(group.text("group")) ?? -1);
    const bars = histogram.map(([bin, tasks]) => {
      // The minimum height keeps a single straggler visible beside a million other tasks.
      const height = Math.max(3, (26 * tasks) / most);
      return svg("rect", {
        x: at(bin / data.bins),
        width: at(0.88 / data.bins),
        y: 28 - height,
        height,
        fill: colour,
      });
    });
    const middle = group.number("median_ns") ?? group.number("mean_ns");
    const row = html("div", { class: "row" }, [
      nameOf(group),
      svg("svg", { height: 42 }, [
        ...ticks.map((ns) =>
          svg("rect", { x: at(share(ns)), width: 1, height: 42, class: "grid" }),
        ),
        ...bars,
        range(group, "min_ns", "max_ns", 34, 1),
        range(group, "q1_ns", "q3_ns", 32, 5),
        middle !== null &&
          svg("circle", { cx: at(share(middle)), cy: 34.5, r: 3.5, class: "middle" }),
      ]),
      html("div", { class: "figure" }, [
        middle === null ? "–" : duration(middle),
        html("small", {}, [counted(group.number("count") ?? 0, "task")]),
      ]),
    ]);
    return withTip(row, () => tipOf(group), `group:${group.text("group") ?? ""}`);
  };
  const picture = chart("rows", "Durations by group");
  const axis = svg("svg", { height: 18 });
  onWidth(picture, () => {
    const least = 52 / axis.getBoundingClientRect().width;
    const apart: number[] = [];
    for (const ns of ticks)
      if (apart.every((each) => share(ns) - share(each) >= least)) apart.push(ns);
    fill(
      axis,
      apart.map((ns) =>
        svg("text", { x: at(share(ns)), y: 12, "text-anchor": "middle" }, [axisTime(ns, ns)]),
      ),
    );
  });
  const list = html("div");
  picture.append(
    html("div", { class: "row head" }, [
      html("div"),
      axis,
      html("div", { class: "figure" }, ["median"]),
    ]),
    list,
  );
  const { rows, total } = data.groups;
  return section("durations", "Durations by group", [
    picture,
    paged("durations", list, groups, 12, drawRow),
    note([
      "The scale is logarithmic. The line goes from the shortest task to the longest, its thick part holds the middle half, and the dot is the median.",
      data.histograms.some((each) => each.length === 0) &&
        "A group with no bars has only totals; without a median, its dot is the mean.",
      groups.some((group) => (group.number("min_ns") ?? Infinity) < data.low) &&
        `Tasks under ${duration(data.low)} stand at the left end.`,
      rows.length < total &&
        `These are the ${count(rows.length)} costliest of ${count(total)} groups.`,
    ]),
  ]);
}
