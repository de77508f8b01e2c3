// The view of several runs side by side.
import { reportOf, rowsOf, type Cell, type Column, type Page, type Run, type Table } from "./data";
import { nameCell } from "./distributions";
import { html, paged, section, type Child } from "./dom";
import { verdictSection } from "./findings";
import { count, counted, nameShortener, duration, figure } from "./format";
import { TableView } from "./tables";

const figures: Column[] = [
  ["outcome", "text", ""],
  ["wall_ns", "integer", "ns"],
  ["tasks", "integer", "count"],
  ["failed", "integer", "count"],
  ["total_ns", "integer", "ns"],
  ["core_ns", "integer", "ns"],
  ["price", "real", "money"],
];

function overviewCell(run: Run, column: string): Cell {
  return rowsOf(reportOf(run, "overview")).at(0)?.cell(column) ?? null;
}

function worstFinding(run: Run): string | null {
  const worst = run.findings.find(({ severity }) => severity !== "info");
  return worst ? `${worst.subject} (${worst.stake})` : null;
}

function runsTable(runs: Run[]): Table {
  const known = figures.filter(([name]) => runs.some((run) => overviewCell(run, name) !== null));
  return {
    name: "runs",
    title: "",
    ofPlugin: false,
    columns: [
      ["run", "text", ""],
      ["plugin", "text", ""],
      ...known,
      ["costliest finding", "text", ""],
    ],
    rows: runs.map((run) => [
      run.label,
      run.plugin,
      ...known.map(([name]) => overviewCell(run, name)),
      worstFinding(run),
    ]),
    total: runs.length,
  };
}

function wallTimes(runs: Run[]): Child[] {
  const wallOf = (run: Run): number => Number(overviewCell(run, "wall_ns"));
  const order = runs
    .map((run, number) => ({ run, number }))
    .sort((a, b) => wallOf(b.run) - wallOf(a.run));
  const longest = wallOf(order[0].run) || 1;
  const shorten = nameShortener(runs.map(({ label }) => label));
  const rows = html("div", { class: "rows" });
  const more = paged(rows, order, 20, ({ run, number }) => {
    const hasFailed = run.verdict.tone === "critical";
    const style = `width:${(100 * wallOf(run)) / longest}%;background:var(${hasFailed ? "--failed" : "--colour-0"})`;
    const name = nameCell(shorten(run.label), run.plugin + (hasFailed ? " · ✕ failed" : ""));
    name.title = run.label;
    return html("a", { class: "row", href: `#run-${number + 1}` }, [
      name,
      html("div", { class: "bar" }, [html("div", { style })]),
      html("div", { class: "figure" }, [figure(overviewCell(run, "wall_ns"), "ns")]),
    ]);
  });
  return [rows, more];
}

export function runsSections({ runs, errors }: Page): Child[] {
  const failed = runs.filter((run) => run.verdict.tone === "critical").length;
  const troubled = runs.filter((run) => run.verdict.tone === "warning").length;
  const total = (column: string): number =>
    runs.reduce((sum, run) => sum + Number(overviewCell(run, column)), 0);
  const parts = [
    counted(runs.length, "run"),
    failed > 0 && `${count(failed)} failed`,
    troubled > 0 && `${count(troubled)}${failed > 0 ? " more" : ""} with findings`,
  ];
  const plugins = [...new Set(runs.map((run) => run.plugin))];
  const table = new TableView(runsTable(runs), {
    action: (number) => html("a", { href: `#run-${number + 1}` }, ["Open"]),
  });
  return [
    verdictSection(
      plugins.map((name) => html("span", { class: "badge" }, [name])),
      {
        headline: `${parts.filter(Boolean).join(", ")}.`,
        tone: failed > 0 ? "critical" : troubled > 0 ? "warning" : "good",
        sentences: [
          `${counted(total("tasks"), "task")} took ${duration(total("total_ns"))} in all.`,
        ],
        cautions: errors,
      },
    ),
    section("wall-times", "Wall time", wallTimes(runs)),
    section("runs", "Runs", [table.element]),
  ];
}
