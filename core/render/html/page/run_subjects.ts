// Describes a run's groups, resources and errors in the panel.
import { itemAt } from "./address";
import { fieldsOf } from "./cells";
import { goButton } from "./controls";
import { reportOf, rowsOf, type Finding, type Run, type Table } from "./data";
import { count } from "./format";
import { describeSubjects, type Details } from "./panel";
import { placeOnTimeline } from "./timeline_frame";

/** Makes the card of the finding with this index. */
export type CardOf = (finding: number) => HTMLElement;

/** Returns the cards of the findings whose member `key` is `name`. */
export function cardsOn(
  run: Run,
  key: "group" | "resource" | "explains",
  name: string,
  cardOf: CardOf,
): HTMLElement[] {
  return run.findings.flatMap((finding, i) => (finding[key] === name ? cardOf(i) : []));
}

/** Describes the first row of the tables whose cell in `column` is `name`. */
function describeRow(
  run: Run,
  tables: (Table | undefined)[],
  column: "group" | "resource",
  name: string,
  cardOf: CardOf,
): Details {
  const row = tables.flatMap(rowsOf).find((each) => (each.text(column) ?? "") === name);
  return {
    title: name || `(no ${column})`,
    cards: cardsOn(run, column, name, cardOf),
    buttons: [
      run.timeline && goButton("Show on the timeline", placeOnTimeline(`${column}:${name}`)),
    ],
    ...(row ? fieldsOf(row, run.clock, [column, "key"]) : { lines: [] }),
  };
}

/** Returns the whole text of the finding's commonest error, and a heading for it. */
function commonestError(run: Run, finding: Finding): [string, string] | undefined {
  const facts = new Map(finding.evidence);
  const example = facts.get("example");
  if (typeof example !== "string") return undefined;
  const event = rowsOf(run.events?.table).find(
    (row) => row.text("reason") === example && row.text("full_error") !== null,
  );
  const name = event?.text("name");
  const times = Number(facts.get("reason_count") ?? 1);
  const heading = times > 1 ? `The error of ${count(times)} failures` : "The error";
  return [name ? `${heading}, as in ${name}` : heading, event?.text("full_error") ?? example];
}

/** Returns the error that ended the run, if the finding is about that, and the commonest error. */
export function errorsOf(run: Run, finding: Finding | undefined): [string, string][] {
  if (finding && finding.kind !== "failures") return [];
  const isFatal = !finding || new Map(finding.evidence).get("cause") === "job_failed";
  const errors: [string, string][] =
    isFatal && run.error !== "" ? [["The error that ended the run", run.error]] : [];
  const commonest = finding && commonestError(run, finding);
  return commonest && commonest[1] !== run.error ? [...errors, commonest] : errors;
}

export function describeRunSubjects(run: Run, cardOf: CardOf): void {
  const groups = [run.distributions?.groups, reportOf(run, "groups"), reportOf(run, "breakdown")];
  describeSubjects("group", (name) => describeRow(run, groups, "group", name, cardOf));
  describeSubjects("resource", (name) =>
    describeRow(run, [reportOf(run, "resources")], "resource", name, cardOf),
  );
  describeSubjects("error", (which) => {
    const finding = itemAt(run.findings, which);
    const texts = errorsOf(run, finding);
    const title = finding?.subject ?? "The run failed";
    return texts.length > 0 ? { title, lines: [], texts, isWide: true } : undefined;
  });
}
