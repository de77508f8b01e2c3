// One run's lanes of events. A TimelineFrame shows one of these, or two on the same time axis.
import { itemAt, readPair } from "./address";
import type { Run, Step, Timeline } from "./data";
import { EventDetails } from "./event_details";
import type { Point } from "./gestures";
import { LanesPicture, maxLaneHeight } from "./lanes_picture";
import type { Marks } from "./marks";
import type { Tip } from "./tooltip";
import { Extent, showAll, type Viewport } from "./viewport";

interface TimelineOptions {
  /** Starts this run's keys and subjects in the address. It is empty unless there are two runs. */
  prefix: string;
  maxHeight: number;
}

/** A finger is less exact than a mouse. These are in pixels. */
const reach = { mouse: 4, touch: 14 };

/** Returns an axis that spans the longest of the timelines. */
export function timeAxisOf(timelines: Timeline[]): Extent {
  const whole = Math.max(1, ...timelines.map(({ end }) => end));
  const tick = Math.max(...timelines.map((each) => each.tick));
  return new Extent(whole, Math.max(tick * 20, whole / 1e12));
}

export class RunTimeline {
  /** The critical path, in order of time. */
  readonly steps: Step[];
  readonly view: Viewport;
  readonly lanes: LanesPicture;
  readonly details: EventDetails;
  readonly prefix: string;
  private readonly height: number;

  constructor(
    readonly run: Run,
    readonly timeline: Timeline,
    readonly marks: Marks,
    time: Extent,
    { prefix, maxHeight }: TimelineOptions,
  ) {
    this.prefix = prefix;
    this.steps = (timeline.path?.steps ?? []).sort((a, b) => a[0] - b[0]);
    this.height = Math.round(Math.min(marks.height * maxLaneHeight, maxHeight));
    this.view = { time, rows: new Extent(marks.height, this.height / maxLaneHeight) };
    this.details = new EventDetails(run, timeline, marks);
    this.lanes = new LanesPicture(run, marks, this.steps, this.view, this.height);
  }

  get hasThinLanes(): boolean {
    return this.height < Math.floor(this.marks.height * maxLaneHeight);
  }

  /** Returns the mark whose number is `text`, if there is one. */
  markNamed(text: string): number | undefined {
    return itemAt(this.marks.start, text) === undefined ? undefined : Number(text);
  }

  /** Outlines the event that the panel describes, whether it was chosen here or in the table. */
  outlineOpenEvent(): void {
    const [kind, which] = readPair("open");
    const ofRow = kind === "events.row" ? itemAt(this.run.events?.marks ?? [], which) : undefined;
    const mark = kind === `${this.prefix}event` ? which : String(ofRow);
    this.lanes.chosen = this.markNamed(mark);
  }

  /** Zooms to the spotlight, or out to everything if there is none. */
  zoomToSpotlight(): void {
    const { marks, view } = this;
    showAll(view);
    const { marks: all = [], outlined = [], focus } = this.lanes.spotlight ?? {};
    const highlighted = all.length > 0 ? all : outlined;
    if (!focus && highlighted.length === 0) return;
    let [from, to] = focus ?? [Infinity, -Infinity];
    for (const mark of focus ? [] : highlighted)
      [from, to] = [Math.min(from, marks.start[mark]), Math.max(to, marks.end[mark])];
    const share = highlighted.length > 1 ? 0.06 : 0.5;
    const margin = to > from ? (to - from) * share : view.time.whole / 20;
    view.time.show(from - margin, to + margin);
    // Zoom vertically too, but only if the lanes are too thin to see.
    if (highlighted.length === 0 || this.height / marks.height >= 4) return;
    const first = marks.laneOf(highlighted[0]);
    const last = marks.laneOf(highlighted[highlighted.length - 1]);
    const rows = Math.max(10, (last.top - first.top) / 2);
    view.rows.show(first.top - rows, last.top + last.height + rows);
  }

  tipAt({ x, y }: Point): Tip | undefined {
    const step = this.lanes.stepAt(x, y);
    if (step) return this.details.stepTip(step);
    const mark = this.lanes.markAt(x, y, reach.mouse);
    return mark === undefined ? undefined : this.details.markTip(mark);
  }

  /** Returns the subject for the panel. */
  subjectAt({ x, y, isTouch }: Point): string | null {
    const step = this.lanes.stepAt(x, y);
    if (step) return `${this.prefix}step:${this.steps.indexOf(step)}`;
    const mark = this.lanes.markAt(x, y, isTouch ? reach.touch : reach.mouse);
    return mark === undefined ? null : `${this.prefix}event:${mark}`;
  }
}
