// The view of a comparison: what changed from the base run to the new run.
import { fieldsOf } from "./cells";
import { accountsSection } from "./comparison_account";
import { changeNamed, subjectOfChange, timelinesSection } from "./comparison_timeline";
import { goButton, link, paged } from "./controls";
import {
  reportOf,
  rowsOf,
  type Comparison,
  type Fields,
  type Finding,
  type Run,
  type Table,
} from "./data";
import { html, note, section, swatch, type Child } from "./dom";
import { findingCard, findingsSection, verdictSection } from "./findings";
import { count, figure, percent } from "./format";
import { groupCells, groupName, runOrigins, sideNames } from "./names";
import { describeSubjects } from "./panel";
import { proofButtons } from "./proof_buttons";
import { collapsibleTable } from "./tables";
import { placeOnTimeline } from "./timeline_frame";
import { chart, withTip } from "./tooltip";

const reports = ["run_changes", "changes", "finding_changes", "setting_changes"];

export function isComparisonTable(table: Table | null): table is Table {
  return table !== null && !table.ofPlugin && reports.includes(table.name);
}

function settingsSection(table: Table | undefined): HTMLElement | null {
  if (!table) return null;
  const value = (text: string | null, className: string): HTMLElement =>
    text === null ? html("small", {}, ["not set"]) : html("code", { class: className }, [text]);
  const list = html("ul", { class: "changed-settings" });
  const more = paged("settings", list, rowsOf(table), 6, (row) =>
    html("li", {}, [
      html("code", {}, [row.text("setting")]),
      ": ",
      value(row.text("base"), "before"),
      " → ",
      value(row.text("new"), "after"),
    ]),
  );
  return section("settings", "Changed settings", [list, more]);
}

/** Gives a changed finding the buttons that it has in its own run's view. */
function changedFindingCard(finding: Finding, runs: Run[]): HTMLElement {
  const side = finding.change === "vanished" ? 0 : 1;
  const number = runs[side].findings.findIndex(
    ({ kind, message }) => kind === finding.kind && message === finding.message,
  );
  return findingCard(
    finding,
    number < 0 ? [] : proofButtons(runs[side], number, { run: side + 1 }),
  );
}

function newColour(verdict: string | null): string {
  if (verdict === "slower" || verdict === "added") return "var(--heat-high)";
  return verdict === "same" ? "var(--other-kind)" : "var(--heat-low)";
}

function changeRow(row: Fields, name: HTMLElement, longest: number): HTMLElement {
  const verdict = row.text("verdict");
  const ratio = row.number("ratio");
  const why = row.text("why");
  const bar = (column: string, colour: string): HTMLElement =>
    html("div", { class: "bar thin" }, [
      html("div", {
        style: `width:${(100 * (row.number(column) ?? 0)) / longest}%;background:${colour}`,
      }),
    ]);
  const both = (column: string, unit: string): string =>
    `${figure(row.cell(`base_${column}`), unit)} to ${figure(row.cell(`new_${column}`), unit)}`;
  const isPaired = verdict !== "added" && verdict !== "removed";
  const isRenamed =
    isPaired && row.text("base_group") !== null && row.text("base_group") !== row.text("group");
  const times = isPaired
    ? both("total_ns", "ns")
    : figure(row.cell("new_total_ns") ?? row.cell("base_total_ns"), "ns");
  const element = html("div", { class: "row" }, [
    name,
    html("div", {}, [
      bar("base_total_ns", "var(--grey)"),
      bar("new_total_ns", newColour(verdict)),
      html("p", { class: "why" }, [
        html("small", {}, [times, isRenamed && ` · ${row.text("base_group") ?? ""} in the base`]),
        why !== null && (isPaired ? `Why: ${why}.` : `${why[0].toUpperCase()}${why.slice(1)}.`),
      ]),
    ]),
    html("div", { class: "figure" }, [
      ratio !== null && `${ratio < 1 ? "−" : "+"}${percent(Math.abs(ratio - 1))}`,
      html("small", {}, [verdict === "same" ? "within noise" : verdict]),
    ]),
  ]);
  return withTip(
    element,
    () => ({
      title: groupName(row),
      lines: [
        ["median", both("median_ns", "ns")],
        ["tasks", both("count", "count")],
      ],
    }),
    subjectOfChange(row),
  );
}

function describeChanges(rows: Fields[], hasTimelines: boolean): void {
  for (const kind of ["group", "removed"]) {
    describeSubjects(kind, (group) => {
      const row = changeNamed(rows, kind, group);
      if (!row) return undefined;
      const place = placeOnTimeline(subjectOfChange(row));
      return {
        title: groupName(row),
        ...fieldsOf(row, undefined, ["group"]),
        buttons: [hasTimelines && goButton("Show on the timelines", place)],
      };
    });
  }
}

function changesSection(table: Table, hasTimelines: boolean): HTMLElement {
  const rows = rowsOf(table);
  describeChanges(rows, hasTimelines);
  const times = rows.flatMap((row) => [
    row.number("base_total_ns") ?? 0,
    row.number("new_total_ns") ?? 0,
  ]);
  const longest = Math.max(1, ...times);
  const nameOf = groupCells(rows);
  const picture = chart("rows", "Task time by group");
  const legend = [
    ["var(--grey)", "base, above"],
    [newColour("slower"), "new: slower or added"],
    [newColour("faster"), "new: faster"],
    [newColour("same"), "new: within the noise"],
  ].map(([colour, text]) => html("span", {}, [swatch(colour), text]));
  return section("changes", "Task time by group", [
    picture,
    paged("groups", picture, rows, 15, (row) => changeRow(row, nameOf(row), longest)),
    html("div", { class: "legend" }, legend),
    note([
      rows.length < table.total &&
        `These are the ${count(rows.length)} largest changes of ${count(table.total)}.`,
    ]),
  ]);
}

export function comparisonSections({ verdict, findings }: Comparison, runs: Run[]): Child[] {
  const [base, now] = runs;
  const changes = reportOf(now, "changes");
  const originOf = runOrigins(runs);
  const subject = [
    html("span", { class: "badge" }, [now.plugin]),
    ...runs.map((run, i) =>
      html("span", {}, [
        `${sideNames[i]}: `,
        link([`${run.name} · ${originOf(run)}`], { run: i + 1 }),
      ]),
    ),
  ];
  const timelines = timelinesSection(base, now, rowsOf(changes));
  const tables = now.tables.filter(isComparisonTable).map((table) => collapsibleTable(table, {}));
  return [
    verdictSection(subject, verdict),
    settingsSection(reportOf(now, "setting_changes")),
    accountsSection(runs),
    findingsSection(findings, (number) => changedFindingCard(findings[number], runs)),
    changes && changesSection(changes, timelines !== null),
    timelines,
    section("reports", "Reports", tables),
  ];
}
