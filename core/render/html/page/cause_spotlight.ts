// Chooses what to highlight on the timeline for a part of the account of wall time.
import { rowsOfCause } from "./account";
import { groupRanks } from "./colours";
import type { Fields, Run, TimeSpent } from "./data";
import { duration } from "./format";
import type { Marks } from "./marks";
import {
  findingSpotlight,
  ofMarks,
  periodFrom,
  ranksToHighlight,
  stepSpotlight,
  type Period,
  type Spotlight,
} from "./spotlight";

/** The rows that hold less than this share of the greatest one's time are not framed. */
const leastShare = 0.2;
const mostStretches = 20;

function timeOf(row: Fields | undefined): number {
  return row?.number("duration_ns") ?? 0;
}

/** Returns the cause's greatest rows of `wall_time`, and those that its findings are about. */
function mainRows(run: Run, cause: string): Fields[] {
  const rows = rowsOfCause(run, cause);
  const ranks = groupRanks(run);
  const named = run.findings.flatMap(({ explains, group }) =>
    explains === cause && group !== null ? ranksToHighlight(run, group) : [],
  );
  return rows.filter((row, i) => {
    const rank = ranks.get(row.text("group"));
    const isGreat = i < mostStretches && timeOf(row) >= timeOf(rows[0]) * leastShare;
    return isGreat || (rank !== undefined && named.includes(rank));
  });
}

function stretchOf(run: Run, row: Fields): [Period, string][] {
  const [start, length] = [row.number("period_start_ns"), row.number("period_ns")];
  if (start === null || length === null) return [];
  return [[periodFrom(run, start, length), row.text("group") ?? row.text("label") ?? ""]];
}

export function causeSpotlight(
  run: Run,
  marks: Marks,
  { cause, what, time }: TimeSpent,
): Spotlight {
  const rows = mainRows(run, cause);
  const ranks = groupRanks(run);
  const groups = new Set(rows.map((row) => ranks.get(row.text("group"))));
  const highlighted = marks.where((mark) =>
    cause === "lost_work"
      ? marks.isLost(mark)
      : !marks.isLost(mark) && groups.has(marks.group[mark]),
  );
  const stretches = rows.flatMap((row) => stretchOf(run, row));
  if (stretches.length > 0) {
    const from = Math.min(...stretches.map(([[start]]) => start));
    const to = Math.max(...stretches.map(([[, end]]) => end));
    const where = `${duration(to - from)} from ${duration(Math.max(0, from))}`;
    const description = `${what}: its ${duration(time)} fall mainly within the ${where}`;
    // A time without tasks is seen best between tasks that are all dimmed.
    return { description, marks: highlighted, dimsAll: true, stretches, focus: [from, to] };
  }
  // The account of a training job or of nested calls sums up resources, and has no periods.
  const finding = run.findings.find(({ explains }) => explains === cause);
  if (finding) return findingSpotlight(run, marks, finding);
  if (highlighted.length > 0) return ofMarks(what, highlighted);
  const description = `the whole run, since the part “${what}” has no one stretch`;
  return stepSpotlight(run, marks, what, cause) ?? { description, marks: [] };
}
