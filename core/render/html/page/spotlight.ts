// What stands out on the timeline: the evidence of a finding, a group, or the critical path.
import { groupRanks } from "./colours";
import { namesIn, rowsOf, type Run, type Step } from "./data";
import { failed, firstThat, type Lane, type Marks } from "./marks";

export interface Spotlight {
  title: string;
  /** The other marks are dim. With none, all stay as they are. */
  marks: number[];
  outlined?: number[];
  /** A time in which nothing ran. */
  gap?: [from: number, to: number];
}

/** The group itself or, for an operator, those whose tasks did its work. */
function groupsBehind(run: Run, group: string): string[] {
  const ranks = groupRanks(run);
  const operator = rowsOf(run.plans?.operators).find((row) => row.text("operator") === group);
  return operator ? namesIn(operator.text("stages"), (name) => ranks.has(name)) : [group];
}

/** A link stands for its two ends as well. */
function resourcesBehind(run: Run, resource: string): (string | null)[] {
  const link = run.links?.rows.find(([name]) => name === resource);
  return link ? [resource, link[1], link[2]] : [resource];
}

export function ofFinding(run: Run, marks: Marks, number: number): Spotlight {
  const { kind, group, resource, subject: title } = run.findings[number];
  const facts = new Map(run.evidence[number]);
  if (facts.has("longest_start_ns")) {
    const from = Number(facts.get("longest_start_ns")) - Number(run.timeline?.origin);
    return { title, marks: [], gap: [from, from + Number(facts.get("longest_ns"))] };
  }
  if (kind === "failures")
    return { title, marks: marks.where((mark) => marks.status[mark] === failed) };
  const ranks = groupRanks(run);
  const groups = group === null ? null : groupsBehind(run, group).map((name) => ranks.get(name));
  const resources = resource === null ? null : resourcesBehind(run, resource);
  const isOnResource = ({ track: [name, , parent] }: Lane): boolean =>
    !resources || resources.includes(name) || (parent !== null && resources.includes(parent));
  // A slow resource is slow in all its groups, and the one that is named only cost most.
  const lit = marks.where(
    (mark, lane) =>
      isOnResource(lane) && (!groups || resources !== null || groups.includes(marks.group[mark])),
  );
  const stragglers = Math.min(Number(facts.get("stragglers") ?? 0), 200);
  return { title, marks: lit, outlined: stragglers > 0 ? marks.longest(lit, stragglers) : [] };
}

export function ofGroup(run: Run, marks: Marks, rank: number): Spotlight {
  return { title: run.groups[rank][0], marks: marks.where((mark) => marks.group[mark] === rank) };
}

/** `steps` are in the order of time. */
export function ofCriticalPath(run: Run, marks: Marks, steps: Step[]): Spotlight {
  const ranks = groupRanks(run);
  const isOnPath = (mark: number, lane: Lane): boolean => {
    if (lane.track[3] !== "task") return false;
    let at = firstThat(0, steps.length, (i) => steps[i][0] + steps[i][1] > marks.start[mark]);
    for (; at < steps.length && steps[at][0] < marks.end[mark]; ++at) {
      const [, , , group, kind] = steps[at];
      if (kind === "group" && (ranks.get(group) ?? -1) === marks.group[mark]) return true;
    }
    return false;
  };
  return { title: "the critical path", marks: marks.where(isOnPath) };
}
