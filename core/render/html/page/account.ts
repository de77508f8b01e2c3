// The account of a run's wall time, as one bar with a part for each cause.
import { go, type Changes } from "./address";
import { reportOf, rowsOf, type Fields, type Finding, type Run, type TimeSpent } from "./data";
import { button, html, note, section, swatch, type Line } from "./dom";
import { duration, percent } from "./format";
import { describeSubjects, withSubject } from "./panel";
import { cardsOn, type CardOf } from "./run_subjects";
import { placeOnTimeline } from "./timeline_frame";

/** A cause has one colour in every run. Causes that share one never occur in the same run. */
const causeColours = new Map([
  ["work", "--colour-0"],
  ["computing", "--colour-0"],
  ["stragglers", "--colour-1"],
  ["waiting_by_design", "--colour-2"],
  ["communication", "--colour-2"],
  ["waiting_for_slot", "--colour-3"],
  ["data_loading", "--colour-3"],
  ["start_up", "--colour-4"],
  ["copying", "--colour-4"],
  ["too_few_tasks", "--colour-5"],
  ["pipeline_bubble", "--colour-5"],
  ["coordinator", "--colour-6"],
  ["idle_device", "--colour-6"],
  ["lost_work", "--failed"],
]);
const mostListedRows = 10;
const leastExplainedShare = 0.1;

export function colourOfCause(cause: string): string {
  return `var(${causeColours.get(cause) ?? "--grey"})`;
}

export function timeOfRow(row: Fields): number {
  return row.number("duration_ns") ?? 0;
}

export function totalTime(account: TimeSpent[]): number {
  return account.reduce((sum, { time }) => sum + time, 0);
}

/** Returns the cause's rows of the report `wall_time`, longest first. */
export function rowsOfCause(run: Run, cause: string): Fields[] {
  return rowsOf(reportOf(run, "wall_time"))
    .filter((row) => row.text("cause") === cause)
    .sort((a, b) => timeOfRow(b) - timeOfRow(a));
}

/** Leads to the cause's stretch of the timeline, with its findings in the panel beside it. */
function placeOfCause(run: Run, cause: string): Changes {
  const open = `cause:${cause}`;
  return run.timeline ? { ...placeOnTimeline(open), open } : { at: "wall-time", open };
}

/**
 * The bar's full width stands for `wholeNs`. In a comparison, `view` names the run that a click on
 * a part must open first.
 */
export function accountBar(
  run: Run,
  parts: TimeSpent[],
  wholeNs: number,
  view: Changes = {},
): HTMLElement {
  const pieces = parts.map(({ cause, what, time, share }) => {
    const name = `${what}: ${duration(time)}, ${percent(share)}`;
    const onClick = (): void => {
      go({ ...view, ...placeOfCause(run, cause) });
    };
    return button([html("span", {}, [what])], onClick, {
      style: `width:${(100 * time) / wholeNs}%;background:${colourOfCause(cause)}`,
      title: name,
      "aria-label": name,
    });
  });
  return html("div", { class: "account", role: "group", "aria-label": "Wall time" }, pieces);
}

/** Returns the first finding on the part, leaving out those that cost too little to explain it. */
function mainFinding(run: Run, { cause, time }: TimeSpent): Finding | undefined {
  return run.findings.find(
    ({ explains, cost }) =>
      explains === cause && (cost === null || cost >= time * leastExplainedShare),
  );
}

function partRow(run: Run, part: TimeSpent): HTMLElement {
  const { cause, what, time, share, details } = part;
  const finding = mainFinding(run, part);
  const content = [
    html("span", {}, [swatch(colourOfCause(cause)), what]),
    html("span", { class: "figure" }, [duration(time)]),
    html("span", { class: "figure" }, [percent(share)]),
    html("small", {}, [
      finding && html("strong", { class: finding.severity }, [finding.subject]),
      details,
    ]),
  ];
  const onClick = (): void => {
    go(placeOfCause(run, cause));
  };
  return withSubject(button(content, onClick, { class: "part" }), `cause:${cause}`);
}

function rowLine(row: Fields): Line {
  const names = new Set([row.text("group"), row.text("label")].filter(Boolean));
  const time = duration(timeOfRow(row));
  return [[...names].join(", "), names.size > 0 ? time : null];
}

export function accountSection(run: Run, cardOf: CardOf): HTMLElement | null {
  const { account } = run;
  if (account.length === 0) return null;
  describeSubjects("cause", (cause) => {
    const part = account.find((each) => each.cause === cause);
    if (!part) return undefined;
    const cards = cardsOn(run, "explains", cause, cardOf);
    if (!mainFinding(run, part)) {
      const much = cards.length > 0 ? "more than a little of " : "";
      cards.unshift(html("p", {}, [`No finding explains ${much}this part.`]));
    }
    return {
      title: `${part.what}: ${duration(part.time)}, ${percent(part.share)} of the wall time`,
      cards,
      lines: rowsOfCause(run, cause).slice(0, mostListedRows).map(rowLine),
    };
  });
  return section("wall-time", "Where the time went", [
    accountBar(run, account, totalTime(account)),
    html(
      "div",
      { class: "parts" },
      account.map((part) => partRow(run, part)),
    ),
    note([
      `Choose a part for its findings${run.timeline ? " and its stretch of the timeline" : ""}.`,
    ]),
  ]);
}
