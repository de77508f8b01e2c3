// The view of several runs side by side.
import { link, paged } from "./controls";
import type { Page, Run } from "./data";
import { html, note, section, type Child } from "./dom";
import { verdictSection } from "./findings";
import { count, figure } from "./format";
import { nameCell, runOrigins, shortenerOf } from "./names";
import { atLeast, outcomeOf, runsTable, type ListedRun } from "./runs_table";

function listed(run: Run): ListedRun {
  const worst = run.findings.find(({ severity }) => severity !== "info");
  const finding = worst ? `${worst.subject} (${worst.stake})` : null;
  const cause = run.outcome === "failed" ? run.verdict.headline : finding;
  return { ...run, path: run.label, cost: run.price, cause };
}

function wallTimes(runs: Run[]): Child[] {
  const order = runs
    .map((run, number) => ({ run, number }))
    .sort((a, b) => Number(b.run.wall) - Number(a.run.wall));
  const longest = Number(order[0].run.wall) || 1;
  const originOf = runOrigins(runs);
  const shorten = shortenerOf(runs.map(({ name }) => name));
  const rows = html("div", { class: "rows roomy" });
  const more = paged("wall-times", rows, order, 20, ({ run, number }) => {
    const hasFailed = run.outcome === "failed";
    const bar = html("div", {
      class: run.isComplete ? "" : "hatched",
      style: `width:${(100 * Number(run.wall)) / longest}%;background-color:var(${hasFailed ? "--failed" : "--colour-0"})`,
    });
    const content = [
      nameCell(run.name, originOf(run), shorten),
      html("div", { class: "bar" }, [bar]),
      html("div", { class: "figure" }, [
        atLeast(figure(run.wall, "ns"), run.isComplete),
        (hasFailed || !run.isComplete) && html("small", {}, [outcomeOf(run)]),
      ]),
    ];
    return link(content, { run: number + 1 }, "row");
  });
  return [rows, more];
}

export function runsSections({ runs, allRuns, verdict }: Page): Child[] {
  const plugins = [...new Set(runs.map((run) => run.plugin))];
  const detailed = runs.filter(({ hasDetails }) => hasDetails).length;
  const table = runsTable(runs.map(listed), {
    total: runs.length,
    cost: ["price", "real", "money"],
    hasViews: true,
  });
  return [
    verdict &&
      verdictSection(
        plugins.map((name) => html("span", { class: "badge" }, [name])),
        verdict,
      ),
    section("wall-times", "Wall time", wallTimes(runs)),
    section("runs", "Runs", [
      note([
        runs.length < allRuns &&
          `The page lists ${count(runs.length)} of ${count(allRuns)} runs; analyzer fleet lists all.`,
        detailed < allRuns &&
          `The page has the pictures and tables of ${count(detailed)} runs: the failed, those with findings, and then the longest.`,
      ]),
      table,
    ]),
  ];
}
