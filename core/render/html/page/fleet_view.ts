// The view of a fleet of runs: what was wasted, what got slower, and which machines to check.
import { fieldsOf } from "./cells";
import { foldable, paged } from "./controls";
import { rowsOf, type Fields, type Fleet, type Table, type WallTimes } from "./data";
import { fill, html, note, onWidth, section, svg, swatch, type Child } from "./dom";
import { verdictSection } from "./findings";
import { count, counted, date, duration, figure, inWords } from "./format";
import { nameCell, pathShortenerOf, shortenerOf, type Shorten } from "./names";
import { runsTable, type ListedRun } from "./runs_table";
import { collapsibleTable, TableView } from "./tables";
import { chart, tipLine, withTip } from "./tooltip";

const titles: Record<string, string> = {
  waste: "Waste",
  trends: "Trends",
  hosts: "Machines",
  errors: "Errors",
  runs: "Runs",
};
const lostColour = "var(--failed)";
const restColour = "var(--colour-0)";
const trendHeight = 56;

/** Shortens the names of the jobs, and the paths of the runs. */
interface Shorteners {
  job: Shorten;
  run: Shorten;
}

function wasteRow(
  row: Fields,
  number: number,
  mostHours: number,
  shorten: Shorteners,
): HTMLElement {
  const part = (hours: number, colour: string): HTMLElement =>
    html("div", { style: `width:${(100 * hours) / mostHours}%;background:${colour}` });
  const lost = row.number("lost_slot_hours") ?? 0;
  const runs = counted(row.number("runs") ?? 0, "run");
  const kind = inWords(row.text("cause") ?? "");
  const summary = html("summary", { class: "row" }, [
    nameCell(row.text("job") ?? "", [row.text("plugin"), runs, kind].join(" · "), shorten.job),
    html("div", { class: "bar" }, [
      part(lost, lostColour),
      part((row.number("slot_hours") ?? 0) - lost, restColour),
    ]),
    html("div", { class: "figure" }, [
      figure(lost, "h"),
      html("small", {}, [`of ${figure(row.cell("slot_hours"), "h")}`]),
    ]),
  ]);
  const advice = row.text("advice");
  const worst = row.text("worst_run") ?? "";
  const howOften =
    row.number("runs") === 1
      ? "In"
      : `In ${count(row.number("cause_runs") ?? 0)} of ${runs}, and worst in`;
  const card = html("article", { class: "finding warning" }, [
    html("p", {}, [row.text("message")]),
    advice !== null && html("p", {}, [html("strong", {}, ["Fix: "]), advice]),
    html("small", {}, [`${howOften} ${worst}`]),
  ]);
  return foldable(`waste.${number + 1}`, summary, () => [card], number === 0);
}

function wastePicture(table: Table, shorten: Shorteners): Child[] {
  const jobs = rowsOf(table);
  const mostHours = jobs.reduce((most, row) => Math.max(most, row.number("slot_hours") ?? 0), 0);
  const rows = html("div", { class: "rows" });
  const more = paged("waste.jobs", rows, jobs, 10, (row, i) =>
    wasteRow(row, i, mostHours, shorten),
  );
  const key = html("p", { class: "note" }, [
    swatch(lostColour),
    "slot time lost, by estimate ",
    swatch(restColour),
    "the rest. Open a job for its cause and the fix.",
  ]);
  return [key, rows, more];
}

function drawWallTimes({ points, firstSlow }: WallTimes, width: number): SVGElement {
  const longest = Math.max(...points.map(([wall]) => wall));
  const step = Math.min(width / points.length, 24);
  const bars = points.map(([wall, start, run], i) => {
    const height = Math.max(1, (trendHeight * wall) / longest);
    const column = { x: i * step, width: step > 4 ? step - 1 : step };
    const colour = i < firstSlow ? restColour : lostColour;
    const bar = svg("g", {}, [
      // A short bar would be hard to point at, so its whole column has the tooltip.
      svg("path", { d: `M${column.x} 0h${step}v${trendHeight}h${-step}z`, fill: "transparent" }),
      svg("rect", { ...column, y: trendHeight - height, height, style: `fill:${colour}` }),
    ]);
    return withTip(bar, () => ({
      title: duration(wall),
      lines: [
        ["started", start === null ? null : date(Number(start))],
        ["run", run],
      ],
    }));
  });
  return svg("svg", { width, height: trendHeight }, bars);
}

function trendRow(row: Fields, times: WallTimes | undefined, shorten: Shorteners): HTMLElement {
  const picture = html("div");
  if (times) {
    onWidth(picture, (width) => {
      fill(picture, [drawWallTimes(times, width)]);
    });
  }
  const start = row.number("since_start_ns");
  const since = [start !== null && date(start), shorten.run(row.text("since_run") ?? "")];
  const element = html("div", { class: "row" }, [
    nameCell(row.text("job") ?? "", row.text("plugin"), shorten.job),
    html("div", {}, [picture, html("small", {}, [`since ${since.filter(Boolean).join(" · ")}`])]),
    html("div", { class: "figure" }, [
      `+${figure(row.cell("change"), "ratio")}`,
      html("small", {}, [`to ${figure(row.cell("after_ns"), "ns")}`]),
    ]),
  ]);
  return withTip(element, () => ({
    title: "Median wall time",
    lines: [
      tipLine("before", row, "before_ns", "ns"),
      tipLine("after", row, "after_ns", "ns"),
      ["grew most", row.text("grown_group")],
      ["new finding", inWords(row.text("new_finding") ?? "") || null],
    ],
  }));
}

function trendsPicture(table: Table, all: WallTimes[], shorten: Shorteners): Child[] {
  const rows = chart("rows", "Wall times of the jobs that got slower");
  const more = paged("trends.jobs", rows, rowsOf(table), 10, (row) => {
    const times = all.find(
      ({ job, plugin }) => job === row.text("job") && plugin === row.text("plugin"),
    );
    return trendRow(row, times, shorten);
  });
  return [note(["The wall time of each whole run that did not fail, oldest first."]), rows, more];
}

function listed(row: Fields): ListedRun {
  return {
    name: row.text("name") ?? "",
    path: row.text("run") ?? "",
    plugin: row.text("plugin") ?? "",
    outcome: row.text("outcome") ?? "",
    isComplete: row.cell("complete") === true,
    start: row.cell("start_ns"),
    wall: row.cell("wall_ns"),
    tasks: row.cell("tasks"),
    cost: row.cell("lost_slot_hours"),
    cause: row.text("cause") ?? (inWords(row.text("finding") ?? "") || null),
  };
}

function fleetRunsTable(table: Table): HTMLElement {
  const rows = rowsOf(table);
  const runs = rows.map(listed);
  return runsTable(runs, {
    total: table.total,
    cost: ["lost_slot_hours", "real", "h", "slot time lost"],
    hasViews: false,
    describe: (row) => ({ title: runs[row].name, ...fieldsOf(rows[row], "epoch") }),
  });
}

function contentOf(table: Table, fleet: Fleet, shorten: Shorteners): Child[] {
  const options = { clock: "epoch" } as const;
  if (table.name === "runs") return [fleetRunsTable(table)];
  if (table.name === "waste")
    return [...wastePicture(table, shorten), collapsibleTable(table, options)];
  if (table.name === "trends")
    return [...trendsPicture(table, fleet.wallTimes, shorten), collapsibleTable(table, options)];
  return [new TableView(table, { ...options, fits: true }).draw()];
}

export function fleetSections(fleet: Fleet): Child[] {
  const rows = fleet.tables.flatMap(rowsOf);
  const shorten = {
    job: shortenerOf(rows.map((row) => row.text("job"))),
    run: pathShortenerOf(rows.map((row) => row.text("run"))),
  };
  const sections = Object.entries(titles).map(([name, title]) => {
    const at = fleet.tables.findIndex((table) => table.name === name);
    if (at < 0) return null;
    const table = fleet.tables[at];
    return section(
      name,
      title,
      table.rows.length > 0 ? contentOf(table, fleet, shorten) : [note([fleet.ifEmpty[at]])],
    );
  });
  return [
    verdictSection([html("span", { class: "badge" }, ["fleet"])], fleet.verdict),
    ...sections,
  ];
}
