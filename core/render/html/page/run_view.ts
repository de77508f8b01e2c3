// The view of one run: assembles its sections in order, and leads from each finding to its proof.
import { accountSection } from "./account";
import type { Changes } from "./address";
import { goButton } from "./controls";
import { reportOf, rowsOf, type Run, type Table } from "./data";
import { distributionsSection } from "./distributions";
import { html, note, section, type Child } from "./dom";
import { findingCard, findingsSection, verdictSection } from "./findings";
import { date } from "./format";
import { heatMapSection, linksSection } from "./heat_maps";
import { panelButton } from "./panel";
import { partsSection } from "./parts";
import { placeOfOperator, plansSection } from "./plans";
import { describeRunSubjects, errorsOf } from "./run_subjects";
import { scalingSection } from "./scaling";
import { suggestionsSection } from "./suggestions";
import { collapsibleTable, placeOfTable, type TableOptions } from "./tables";
import { TimelineView } from "./timeline";
import { placeOnTimeline } from "./timeline_frame";

function runSubject(run: Run): Child[] {
  return [
    html("span", { class: "badge" }, [run.plugin]),
    html("strong", {}, [run.name]),
    run.start !== null && html("span", {}, [date(Number(run.start))]),
    run.label !== run.name && html("span", {}, [run.label]),
  ];
}

function evidenceButtons(run: Run, number: number): HTMLElement[] {
  const finding = run.findings[number];
  const { kind, group, resource } = finding;
  const groupAt = rowsOf(run.distributions?.groups).findIndex((row) => row.text("group") === group);
  const isLink = run.links?.rows.some(([name]) => name === resource) ?? false;
  const isInHeatMap = run.heatMap?.resources.some(([name]) => name === resource) ?? false;
  const places: [label: string, place: Changes | false | null][] = [
    ["Show on the timeline", run.timeline && placeOnTimeline(`finding:${number}`)],
    [
      "Show the reasons",
      kind === "failures" && !!reportOf(run, "failures") && placeOfTable("failures"),
    ],
    ["Show in the plan", placeOfOperator(run.plans, group)],
    ["Show the link", isLink && { at: "links", open: `link:${resource ?? ""}` }],
    [
      "Show the resource",
      !run.timeline && isInHeatMap && { at: "resources", open: `resource:${resource ?? ""}` },
    ],
    [
      "Show its durations",
      !run.timeline &&
        group !== null &&
        groupAt >= 0 && { at: "durations", "durations.rows": groupAt + 1, open: `group:${group}` },
    ],
  ];
  const buttons = places.flatMap(([label, place]) => (place ? goButton(label, place) : []));
  return errorsOf(run, finding).length > 0
    ? [...buttons, panelButton("Read the error", `error:${number}`)]
    : buttons;
}

/** Leaves to the panel the columns that would push a group's figures out of sight for nothing. */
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
    findingCard(run.findings[number], evidenceButtons(run, number));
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
