// Chooses what to highlight on the timeline for a part of the account of wall time.
import { rowsOfCause, timeOfRow } from "./account";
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

/** Returns the cause's greatest rows of `wall_time`, and those that its findings are about. */
function mainRows(run: Run, cause: string): Fields[] {
  const rows = rowsOfCause(run, cause);
  const ranks = groupRanks(run);
  const named = run.findings.flatMap(({ explains, group }) =>
    explains === cause && group !== null ? ranksToHighlight(run, group) : [],
  );
  return rows.filter((row, i) => {
    const rank = ranks.get(row.text("group"));
    const isGreat = i < mostStretches && timeOfRow(row) >= timeOfRow(rows[0]) * leastShare;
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
    // If the part is a time in which no task ran, dimming every task makes the gaps stand out.
    return { description, marks: highlighted, dimsAll: true, stretches, focus: [from, to] };
  }
  // `wall_time` has no periods for a training job or for nested calls, because it measures their
  // resources one by one. Highlight the events that the part is about instead.
  const finding = run.findings.find(({ explains }) => explains === cause);
  if (finding) return findingSpotlight(run, marks, finding);
  if (highlighted.length > 0) return ofMarks(what, highlighted);
  const description = `the whole run, since the part “${what}” has no one stretch`;
  return stepSpotlight(run, marks, what, cause) ?? { description, marks: [] };
}
