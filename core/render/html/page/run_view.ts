// The view of one run: assembles its sections in order.
import { accountSection } from "./account";
import { reportOf, rowsOf, type Run, type Table } from "./data";
import { distributionsSection } from "./distributions";
import { html, note, section, type Child } from "./dom";
import { findingCard, findingsSection, verdictSection } from "./findings";
import { date } from "./format";
import { heatMapSection, linksSection } from "./heat_maps";
import { panelButton } from "./panel";
import { partsSection } from "./parts";
import { plansSection } from "./plans";
import { proofButtons } from "./proof_buttons";
import { describeRunSubjects } from "./run_subjects";
import { scalingSection } from "./scaling";
import { suggestionsSection } from "./suggestions";
import { collapsibleTable, type TableOptions } from "./tables";
import { TimelineView } from "./timeline";

function runSubject(run: Run): Child[] {
  return [
    html("span", { class: "badge" }, [run.plugin]),
    html("strong", {}, [run.name]),
    run.start !== null && html("span", {}, [date(Number(run.start))]),
    run.label !== run.name && html("span", {}, [run.label]),
  ];
}

/** Hides a group's long `key`, and a `label` that only repeats its name. The panel shows both. */
function hiddenColumnsOf(table: Table): string[] {
  if (table.ofPlugin) return [];
  const repeatsGroup = rowsOf(table).every((row) => row.cell("label") === row.cell("group"));
  return repeatsGroup ? ["key", "label"] : ["key"];
}

function reportsSection(run: Run, timeline: TimelineView | null): HTMLElement {
  const { clock, events, tables, emptyTables } = run;
  const eventOptions: TableOptions = {
    clock,
    selection: "the slowest, the failed and then the longest",
    hidden: ["full_error"],
    describe: (row) =>
      events && events.marks[row] >= 0 ? timeline?.describe(events.marks[row]) : undefined,
  };
  const folded = (ofPlugin: boolean): Child[] =>
    tables
      .filter((table) => (table?.ofPlugin ?? false) === ofPlugin)
      .map((table) =>
        table
          ? collapsibleTable(
              table,
              { clock, hidden: hiddenColumnsOf(table) },
              table.name === "groups",
            )
          : events && collapsibleTable(events.table, eventOptions),
      );
  const hasOwn = tables.some((table) => table?.ofPlugin);
  return section("reports", "Reports", [
    ...folded(false),
    hasOwn && html("h3", {}, [`The ${run.plugin} plugin's own reports`]),
    ...folded(true),
    note([
      "Choose a row to read all of it.",
      run.isSliced && hasOwn && `The ${run.plugin} plugin's own reports are of the whole run.`,
      emptyTables.length > 0 && `These reports have no rows: ${emptyTables.join(", ")}.`,
    ]),
  ]);
}

function cautionsOf(run: Run): string[] {
  const lacksStarts = !run.timeline && run.events !== null && run.distributions !== null;
  return [
    ...run.verdict.cautions,
    lacksStarts ? "The input records no start times of tasks, so there is no timeline." : "",
    run.hasDetails
      ? ""
      : "This page has too many runs to hold the pictures and tables of each. Give this run alone to analyzer to see them.",
  ].filter(Boolean);
}

export function runSections(run: Run): Child[] {
  const cardOf = (number: number): HTMLElement =>
    findingCard(run.findings[number], proofButtons(run, number));
  describeRunSubjects(run, cardOf);
  const timeline = run.timeline && new TimelineView(run, run.timeline);
  const scaling = reportOf(run, "scaling");
  const hasFailedFinding = run.findings.some(({ kind }) => kind === "failures");
  return [
    verdictSection(runSubject(run), { ...run.verdict, cautions: cautionsOf(run) }, [
      run.error !== "" && !hasFailedFinding && panelButton("Read the error", "error:run"),
    ]),
    accountSection(run, cardOf),
    findingsSection(run.findings, cardOf),
    suggestionsSection(run),
    ...(timeline?.sections ?? []),
    run.distributions && distributionsSection(run, run.distributions),
    run.heatMap && heatMapSection(run, run.heatMap),
    run.links && linksSection(run, run.links, cardOf),
    run.parts && partsSection(run, run.parts),
    run.plans && plansSection(run, run.plans, cardOf),
    scaling && scalingSection(scaling),
    run.hasDetails && reportsSection(run, timeline),
  ];
}
