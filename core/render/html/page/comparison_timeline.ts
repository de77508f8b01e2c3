// The timelines of a comparison's two runs, one above the other, on one time axis.
import { follow, readPair } from "./address";
import { groupRanks } from "./colours";
import type { Fields, Run } from "./data";
import { button, html, note, section } from "./dom";
import { counted, duration } from "./format";
import { Marks } from "./marks";
import { sideNames } from "./names";
import { describeSubjects } from "./panel";
import { RunTimeline, timeAxisOf } from "./run_timeline";
import { groupSpotlight, type Spotlight } from "./spotlight";
import { TimelineFrame } from "./timeline_frame";
import { legendOf, notesOn } from "./timeline_legend";

const maxHeight = 260;

/** Returns the name in the base run of a row of `changes`, or null if the group is new. */
function baseGroupOf(change: Fields): string | null {
  return change.text("verdict") === "added"
    ? null
    : (change.text("base_group") ?? change.text("group"));
}

/**
 * Renumbers the groups in the base's `marks`, so that each gets the colour of its counterpart in the
 * new run. Returns the base with its groups in that order.
 */
function renumberGroups(base: Run, marks: Marks, now: Run, changes: Fields[]): Run {
  const newRanks = groupRanks(now);
  const paired = changes.filter((row) => row.text("verdict") !== "removed");
  const counterparts = new Map(
    paired.map((row) => [baseGroupOf(row), newRanks.get(row.text("group"))]),
  );
  const groups = now.groups.map((): Run["groups"][0] => ["", null]);
  const ranks = base.groups.map((group) => {
    const rank = counterparts.get(group[0]) ?? groups.length;
    groups[rank] = group;
    return rank;
  });
  marks.group.forEach((rank, mark) => (marks.group[mark] = rank < 0 ? rank : ranks[rank]));
  return { ...base, groups };
}

/** A group that one run lacks leaves all of that run's timeline dimmed. */
function spotlightOn({ run, marks }: RunTimeline, group: string | null): Spotlight {
  return group === null
    ? { description: "", marks: [], dimsAll: true }
    : groupSpotlight(run, marks, group);
}

function bannerOf(
  [base, now]: RunTimeline[],
  frame: TimelineFrame,
  changes: Fields[],
): HTMLElement {
  const text = html("span", { role: "status" });
  const banner = html("div", { class: "banner" }, [text, button(["Clear"], frame.reset)]);
  follow(["show"], () => {
    const change = changeNamed(changes, ...readPair("show"));
    const isRemoved = change?.text("verdict") === "removed";
    base.lanes.highlight(change && spotlightOn(base, baseGroupOf(change)));
    now.lanes.highlight(change && spotlightOn(now, isRemoved ? null : change.text("group")));
    banner.hidden = !change;
    const why = change?.text("why") ?? change?.text("verdict") ?? "";
    text.textContent = `Showing ${change?.text("group") ?? ""}: ${why}.`;
  });
  return banner;
}

/** A removed group may share its name with a group of the new run, so its prefix is "removed". */
export function subjectOfChange(change: Fields): string {
  return `${change.text("verdict") === "removed" ? "removed" : "group"}:${change.text("group") ?? ""}`;
}

export function changeNamed(changes: Fields[], kind: string, group: string): Fields | undefined {
  return changes.find((row) => subjectOfChange(row) === `${kind}:${group}`);
}

export function timelinesSection(base: Run, now: Run, changes: Fields[]): HTMLElement | null {
  if (!base.timeline || !now.timeline) return null;
  const time = timeAxisOf([base.timeline, now.timeline]);
  const baseMarks = new Marks(base.timeline);
  const renumbered = renumberGroups(base, baseMarks, now, changes);
  const sides = [
    new RunTimeline(renumbered, base.timeline, baseMarks, time, { prefix: "base.", maxHeight }),
    new RunTimeline(now, now.timeline, new Marks(now.timeline), time, {
      prefix: "new.",
      maxHeight,
    }),
  ];
  const frame = new TimelineFrame(sides);
  const subjectInBase = (group: string): string => {
    const change = changes.find((row) => baseGroupOf(row) === group);
    return change ? subjectOfChange(change) : "";
  };
  const legends = [legendOf(sides[0], frame, subjectInBase), legendOf(sides[1], frame)];
  const pictures = sides.flatMap((side, i) => {
    const { run, timeline, lanes, prefix } = side;
    describeSubjects(`${prefix}event`, (which) => {
      const mark = side.markNamed(which);
      const details = mark === undefined ? undefined : side.details.describe(mark);
      return details && { ...details, title: `${sideNames[i]}: ${details.title}` };
    });
    const steps = run.steps === null ? "" : `, for ${counted(run.steps, "step")}`;
    const heading = html("h3", {}, [`${sideNames[i]}: ${duration(timeline.end)}${steps}`]);
    return [heading, lanes.canvas, legends[i], notesOn(side)];
  });
  const holder = html("div", { class: "sides" }, pictures);
  const element = section("timeline", "Timelines", [
    frame.tools([]),
    bannerOf(sides, frame, changes),
    holder,
    note([
      "Each run starts at 0. A group of the base has the colour of its counterpart in the new run.",
    ]),
    frame.help(),
  ]);
  frame.start(holder, [element]);
  return element;
}
