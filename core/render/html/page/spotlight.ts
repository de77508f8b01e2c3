// Chooses what the timeline highlights for a finding, a group, a resource or the critical path.
import { groupRanks } from "./colours";
import { splitNames, rowsOf, type Finding, type Run, type Step } from "./data";
import { count, counted, duration } from "./format";
import { failed, firstIndexWhere, type Lane, type Marks } from "./marks";

export type Period = [from: number, to: number];

export interface Spotlight {
  /** Completes the sentence "Showing ...". */
  description: string;
  /** All other marks are dimmed, unless this list is empty. */
  marks: number[];
  /** Dims all marks although the list is empty. */
  dimsAll?: boolean;
  outlined?: number[];
  /** Stretches of time to frame, each with its label. */
  stretches?: [Period, string][];
  /** Where to zoom, if not to the marks. */
  focus?: Period;
}

const mostOutlined = 200;
/** The metric of a training step that holds each cause of the account. */
const stepMetrics = new Map<string | null, string>([
  ["computing", "compute_time"],
  ["communication", "communication_time"],
  ["copying", "copy_time"],
  ["data_loading", "data_loading_time"],
  ["idle_device", "free_time"],
  ["pipeline_bubble", "bubble_time"],
]);

export function ofMarks(title: string, marks: number[], outlined: number[] = []): Spotlight {
  const slowest = `, the ${outlined.length > 1 ? `${count(outlined.length)} ` : ""}slowest outlined`;
  const events =
    marks.length === 0 ? "none of its events has a start time" : counted(marks.length, "event");
  return {
    description: `${title}: ${events}${outlined.length > 0 ? slowest : ""}`,
    marks,
    outlined,
  };
}

/** `start` is on the run's own clock. */
export function periodFrom(run: Run, start: number, length: number): Period {
  const from = start - Number(run.timeline?.origin);
  return [from, from + length];
}

/** Returns the ranks of the group itself or, for an operator, of the groups whose tasks ran it. */
export function ranksToHighlight(run: Run, group: string): (number | undefined)[] {
  const ranks = groupRanks(run);
  const operator = rowsOf(run.plans?.operators).find((row) => row.text("operator") === group);
  const names = operator ? splitNames(operator.text("stages"), (name) => ranks.has(name)) : [group];
  return names.map((name) => ranks.get(name));
}

/** Returns a test for the lanes of the resource, of its children and, for a link, of its ends. */
function lanesOf(run: Run, resource: string): (lane: Lane) => boolean {
  const link = run.links?.rows.find(([name]) => name === resource);
  const names: (string | null)[] = link ? [resource, link[1], link[2]] : [resource];
  return ({ track: [name, , parent] }) => names.includes(name) || names.includes(parent);
}

function failuresSpotlight(run: Run, marks: Marks, group: string | null): Spotlight {
  const all = marks.where((mark) => marks.status[mark] === failed);
  const rank = groupRanks(run).get(group);
  const own = all.filter((mark) => marks.group[mark] === rank);
  if (group === null || own.length === 0) {
    const description =
      all.length > 0
        ? counted(all.length, "failure")
        : "the whole run, since no failure has a start time";
    return { description, marks: all };
  }
  const others = all.length - own.length;
  const elsewhere =
    others > 0 ? `. The run has ${count(others)} more, which “Next failed” also visits` : "";
  return { description: `${counted(own.length, "failure")} in ${group}${elsewhere}`, marks: own };
}

/** Frames the training step that has the most time of `cause`, if the run has such steps. */
export function stepSpotlight(
  run: Run,
  marks: Marks,
  title: string,
  cause: string | null,
): Spotlight | undefined {
  const metric = stepMetrics.get(cause);
  if (!metric || !run.events) return undefined;
  const markOfRow = run.events.marks;
  const steps = rowsOf(run.events.table)
    .map((row, i) => ({ row, mark: markOfRow[i], time: row.number(metric) ?? 0 }))
    .filter(({ row, mark, time }) => row.text("kind") === "step" && mark >= 0 && time > 0);
  const worst = steps.sort((a, b) => b.time - a.time).at(0);
  if (!worst) return undefined;
  const { row, mark } = worst;
  const focus: Period = [marks.start[mark], marks.end[mark]];
  const step = `${row.text("name") ?? "a step"} on ${row.text("resource") ?? "its rank"}`;
  const description = `${title}: the step with the most of it, ${step}`;
  return { description, marks: [], outlined: [mark], stretches: [[focus, ""]], focus };
}

export function findingSpotlight(run: Run, marks: Marks, finding: Finding): Spotlight {
  const { kind, group, resource, subject } = finding;
  const facts = new Map(finding.evidence);
  if (facts.has("longest_start_ns")) {
    const length = Number(facts.get("longest_ns"));
    const gap = periodFrom(run, Number(facts.get("longest_start_ns")), length);
    const description = `${subject}: the longest gap, of ${duration(length)}`;
    return { description, marks: [], stretches: [[gap, "nothing ran"]], focus: gap };
  }
  if (kind === "failures") return failuresSpotlight(run, marks, group);
  if (group === null && resource === null) {
    const description = `the whole run, which “${subject}” is about`;
    return stepSpotlight(run, marks, subject, finding.explains) ?? { description, marks: [] };
  }
  const ranks = group === null ? [] : ranksToHighlight(run, group);
  const isOnResource = resource === null ? null : lanesOf(run, resource);
  // If a resource is named, highlight all its groups. The named group is only the costliest.
  const highlighted = marks.where((mark, lane) =>
    isOnResource ? isOnResource(lane) : ranks.includes(marks.group[mark]),
  );
  const stragglers = Math.min(Number(facts.get("stragglers") ?? 0), mostOutlined);
  return ofMarks(
    subject,
    highlighted,
    stragglers > 0 ? marks.longest(highlighted, stragglers) : [],
  );
}

export function groupSpotlight(run: Run, marks: Marks, group: string): Spotlight {
  const ranks = group === "" ? [-1] : ranksToHighlight(run, group);
  return ofMarks(
    group || "(no group)",
    marks.where((mark) => ranks.includes(marks.group[mark])),
  );
}

export function resourceSpotlight(run: Run, marks: Marks, resource: string): Spotlight {
  const isOnResource = lanesOf(run, resource);
  return ofMarks(
    resource,
    marks.where((_, lane) => isOnResource(lane)),
  );
}

/** `steps` must be sorted by start time. */
export function criticalPathSpotlight(run: Run, marks: Marks, steps: Step[]): Spotlight {
  const ranks = groupRanks(run);
  const isOnPath = (mark: number, lane: Lane): boolean => {
    if (lane.track[3] !== "task") return false;
    let at = firstIndexWhere(0, steps.length, (i) => steps[i][0] + steps[i][1] > marks.start[mark]);
    for (; at < steps.length && steps[at][0] < marks.end[mark]; ++at) {
      const [, , , group, kind] = steps[at];
      if (kind === "group" && (ranks.get(group) ?? -1) === marks.group[mark]) return true;
    }
    return false;
  };
  return ofMarks("the critical path", marks.where(isOnPath));
}
