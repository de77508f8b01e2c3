// The legend and the notes below a timeline.
import { remember } from "./address";
import { colourOf, namedColours } from "./colours";
import { button, html, note, swatch, type Child } from "./dom";
import { count, counted, duration } from "./format";
import { failed } from "./marks";
import { shortenerOf } from "./names";
import type { RunTimeline } from "./run_timeline";
import type { TimelineFrame } from "./timeline_frame";

/** A click on a group highlights its tasks, and opens its details. */
export function legendOf(
  { run, marks, timeline }: RunTimeline,
  frame: TimelineFrame,
  subjectOf = (group: string): string => `group:${group}`,
): HTMLElement {
  const drawn = new Set<number>();
  let hasGrey = false;
  for (const lane of marks.lanes) {
    if (lane.track[3] !== "task") continue;
    for (let mark = lane.first; mark < lane.end; ++mark) {
      drawn.add(marks.group[mark]);
      hasGrey ||= marks.status[mark] > failed;
    }
  }
  const named = run.groups.slice(0, namedColours);
  const shorten = shortenerOf(named.map(([name]) => name));
  const entries: Child[] = named.map(([name, label], rank) => {
    const onClick = (): void => {
      remember({ ...frame.zoom(), show: subjectOf(name), open: subjectOf(name) });
    };
    const content = [swatch(colourOf(rank)), shorten(name)];
    return drawn.delete(rank) && button(content, onClick, { title: label ?? name });
  });
  const entry = (colour: string, text: string): HTMLElement =>
    html("span", {}, [swatch(colour), text]);
  const kinds = new Set(timeline.tracks.map((track) => track[3]));
  const others = [...kinds].filter((kind) => kind !== "task" && kind !== "marker");
  return html("div", { class: "legend" }, [
    ...entries,
    drawn.delete(-1) && entry(colourOf(-1), "no group, or one of the least"),
    drawn.size > 0 &&
      entry(colourOf(namedColours), `${counted(drawn.size, "other group")}, in lighter colours`),
    others.length > 0 && entry("var(--other-kind)", others.join(", ").replaceAll("_", " ")),
    marks.status.includes(failed) && entry("var(--failed)", "✕ failed"),
    hasGrey && entry(colourOf(-1), "killed or unfinished"),
  ]);
}

/** Says what the timeline leaves out, or cannot show exactly. */
export function notesOn({ run, timeline }: RunTimeline): HTMLElement | null {
  const { drawn, placed, unplaced, aligned, path, tracks, tick } = timeline;
  const table = run.events?.table;
  const lacking = unplaced.map(
    ([kind, events, failures]) =>
      counted(events, `${kind} event`) + (failures > 0 ? ` (${count(failures)} failed)` : ""),
  );
  return note([
    drawn < placed &&
      `${count(placed - drawn)} of ${count(placed)} events are left out: the shortest, and none that failed.`,
    table !== undefined &&
      table.rows.length < table.total &&
      `Names and metrics are here for ${count(table.rows.length)} events: the slowest, the failed and then the longest.`,
    timeline.overlaps &&
      "The recorded times of tasks overlap, so some resources have more lanes than slots.",
    tick > 1 && `Times are rounded to ${duration(tick)}.`,
    unplaced.length > 0 && `Not drawn, as they have no start time: ${lacking.join(", ")}.`,
    tracks.some(([name, label]) => name === null && label !== null) &&
      "The least busy resources share the last lanes.",
    path !== null &&
      path.steps.length < path.total &&
      `The critical path shows the ${count(path.steps.length)} longest of its ${count(path.total)} steps.`,
    run.clock === "per_resource" &&
      `Each resource has its own clock${aligned ? ". They are shifted so that collectives end together." : ", so their starts may not line up."}`,
  ]);
}
