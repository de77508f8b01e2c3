// Chooses the marks to highlight on the timeline for a finding, a group or the critical path.
import { groupRanks } from "./colours";
import { splitNames, rowsOf, type Run, type Step } from "./data";
import { failed, firstIndexWhere, type Lane, type Marks } from "./marks";

export interface Spotlight {
  title: string;
  /** All other marks are dimmed, unless this list is empty. */
  marks: number[];
  outlined?: number[];
  /** A period in which nothing ran. */
  gap?: [from: number, to: number];
}

/** Returns the group itself or, for an operator, the groups whose tasks ran it. */
function groupsToHighlight(run: Run, group: string): string[] {
  const ranks = groupRanks(run);
  const operator = rowsOf(run.plans?.operators).find((row) => row.text("operator") === group);
  return operator ? splitNames(operator.text("stages"), (name) => ranks.has(name)) : [group];
}

/** Returns the resource and, if it is a link, its two ends. */
function resourcesToHighlight(run: Run, resource: string): (string | null)[] {
  const link = run.links?.rows.find(([name]) => name === resource);
  return link ? [resource, link[1], link[2]] : [resource];
}

export function findingSpotlight(run: Run, marks: Marks, number: number): Spotlight {
  const { kind, group, resource, subject: title } = run.findings[number];
  const facts = new Map(run.evidence[number]);
  if (facts.has("longest_start_ns")) {
    const from = Number(facts.get("longest_start_ns")) - Number(run.timeline?.origin);
    return { title, marks: [], gap: [from, from + Number(facts.get("longest_ns"))] };
  }
  if (kind === "failures")
    return { title, marks: marks.where((mark) => marks.status[mark] === failed) };
  const ranks = groupRanks(run);
  const groups =
    group === null ? null : groupsToHighlight(run, group).map((name) => ranks.get(name));
  const resources = resource === null ? null : resourcesToHighlight(run, resource);
  const isOnResource = ({ track: [name, , parent] }: Lane): boolean =>
    !resources || resources.includes(name) || (parent !== null && resources.includes(parent));
  // If a resource is named, highlight all its groups. The named group is only the costliest.
  const highlighted = marks.where(
    (mark, lane) =>
      isOnResource(lane) && (!groups || resources !== null || groups.includes(marks.group[mark])),
  );
  const stragglers = Math.min(Number(facts.get("stragglers") ?? 0), 200);
  return {
    title,
    marks: highlighted,
    outlined: stragglers > 0 ? marks.longest(highlighted, stragglers) : [],
  };
}

export function groupSpotlight(run: Run, marks: Marks, rank: number): Spotlight {
  return { title: run.groups[rank][0], marks: marks.where((mark) => marks.group[mark] === rank) };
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
  return { title: "the critical path", marks: marks.where(isOnPath) };
}
