// The view of a fleet of runs: what was wasted, what got slower, and which machines to check.
import { rowsOf, type Fields, type Fleet, type Table, type WallTimes } from "./data";
import { nameCell } from "./distributions";
import { fill, html, note, onWidth, paged, section, svg, swatch, type Child } from "./dom";
import { verdictSection } from "./findings";
import { count, counted, duration, figure } from "./format";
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

function slotTime(row: Fields, column: string): string {
  return duration((row.number(column) ?? 0) * 3600e9);
}

function wasteRow(row: Fields, mostHours: number): HTMLElement {
  const part = (hours: number, colour: string): HTMLElement =>
    html("div", { style: `width:${(100 * hours) / mostHours}%;background:${colour}` });
  const lost = row.number("lost_slot_hours") ?? 0;
  const runs = counted(row.number("runs") ?? 0, "run");
  const summary = html("summary", { class: "row" }, [
    nameCell(row.text("job"), [row.text("plugin"), runs, row.text("cause")].join(" · ")),
    html("div", { class: "bar" }, [
      part(lost, lostColour),
      part((row.number("slot_hours") ?? 0) - lost, restColour),
    ]),
    html("div", { class: "figure" }, [
      slotTime(row, "lost_slot_hours"),
      html("small", {}, [`of ${slotTime(row, "slot_hours")}`]),
    ]),
  ]);
  const advice = row.text("advice");
  const cause = `${row.text("cause") ?? ""} in ${count(row.number("cause_runs") ?? 0)} of ${runs}`;
  return html("details", {}, [
    summary,
    html("article", { class: "finding warning" }, [
      html("h3", {}, [`${cause}, worst in ${row.text("worst_run") ?? ""}`]),
      html("p", {}, [row.text("message")]),
      advice !== null && html("p", {}, [html("strong", {}, ["Fix: "]), advice]),
    ]),
  ]);
}

function wastePicture(table: Table): Child[] {
  const jobs = rowsOf(table);
  const mostHours = jobs.reduce((most, row) => Math.max(most, row.number("slot_hours") ?? 0), 0);
  const rows = html("div", { class: "rows" });
  const more = paged(rows, jobs, 10, (row) => wasteRow(row, mostHours));
  rows.querySelector("details")?.setAttribute("open", "");
  const key = html("p", { class: "note" }, [
    swatch(lostColour),
    "slot time lost, by estimate ",
    swatch(restColour),
    "the rest. Open a job for its cause and the fix.",
  ]);
  return [key, rows, more];
}

function drawWallTimes({ ns, firstSlow }: WallTimes, width: number): SVGElement {
  const [longest, step] = [Math.max(...ns), Math.min(width / ns.length, 24)];
  const bars = ns.map((value, i) => {
    const height = Math.max(1, (trendHeight * value) / longest);
    const bar = svg("rect", {
      x: i * step,
      y: trendHeight - height,
      width: step > 4 ? step - 1 : step,
      height,
      style: `fill:${i < firstSlow ? restColour : lostColour}`,
    });
    return withTip(bar, () => ({ title: duration(value), lines: [] }));
  });
  return svg("svg", { width, height: trendHeight }, bars);
}

function trendRow(row: Fields, times: WallTimes | undefined): HTMLElement {
  const since = `since ${row.text("since_run") ?? ""}`;
  const picture = chart("trend", `Wall times of ${row.text("job") ?? ""}, slower ${since}`);
  if (times) {
    onWidth(picture, (width) => {
      fill(picture, [drawWallTimes(times, width)]);
    });
  }
  const change = html("div", { class: "figure" }, [
    `+${figure(row.cell("change"), "ratio")}`,
    html("small", {}, [`to ${figure(row.cell("after_ns"), "ns")}`]),
  ]);
  return html("div", { class: "row" }, [
    nameCell(row.text("job"), row.text("plugin")),
    html("div", {}, [picture, html("small", {}, [since])]),
    withTip(change, () => ({
      title: "Median wall time",
      lines: [tipLine("before", row, "before_ns", "ns"), tipLine("after", row, "after_ns", "ns")],
    })),
  ]);
}

function trendsPicture(table: Table, all: WallTimes[]): Child[] {
  const rows = html("div", { class: "rows" });
  const more = paged(rows, rowsOf(table), 10, (row) =>
    trendRow(
      row,
      all.find(({ job, plugin }) => job === row.text("job") && plugin === row.text("plugin")),
    ),
  );
  return [note(["The wall time of each whole run that did not fail, oldest first."]), rows, more];
}

function contentOf(table: Table, fleet: Fleet): Child[] {
  const options = { clock: "epoch" } as const;
  if (table.name === "waste")
    return [...wastePicture(table), collapsibleTable(table, options, false)];
  if (table.name === "trends")
    return [...trendsPicture(table, fleet.wallTimes), collapsibleTable(table, options, false)];
  return [new TableView(table, options).element];
}

export function fleetSections(fleet: Fleet): Child[] {
  const sections = Object.entries(titles).map(([name, title]) => {
    const at = fleet.tables.findIndex((table) => table.name === name);
    if (at < 0) return null;
    const table = fleet.tables[at];
    return section(
      name,
      title,
      table.rows.length > 0 ? contentOf(table, fleet) : [note([fleet.ifEmpty[at]])],
    );
  });
  return [
    verdictSection([html("span", { class: "badge" }, ["fleet"])], fleet.verdict),
    ...sections,
  ];
}
