// The timeline and the chart of busy slots, with their controls.
import { BusyPicture } from "./busy_picture";
import { colourOf, namedColours, onThemeChange, Theme } from "./colours";
import type { Run, Step, Timeline } from "./data";
import { button, fill, html, note, onWidth, reveal, section, swatch, type Child } from "./dom";
import { EventTips } from "./event_tips";
import { count, counted, duration, shortened } from "./format";
import { showAll, enableGestures, zoomStep } from "./gestures";
import { LanesPicture, plotHeight, maxLaneHeight } from "./lanes_picture";
import { failed, Marks } from "./marks";
import {
  criticalPathSpotlight,
  findingSpotlight,
  groupSpotlight,
  type Spotlight,
} from "./spotlight";
import { hideTip, showTip, type Tip } from "./tooltip";
import { Extent, type Viewport } from "./viewport";

const frameMs = 16;
const pauseMs = 100;

function describe({ title, marks, outlined = [], gap }: Spotlight): string {
  if (gap) return `${title}: the longest gap, of ${duration(gap[1] - gap[0])}`;
  if (marks.length === 0)
    return outlined.length > 0 ? title : `${title}: none of its events has a start time`;
  const events = `${title}: ${counted(marks.length, "event")}`;
  if (outlined.length === 0) return events;
  return `${events}, the ${outlined.length > 1 ? `${count(outlined.length)} ` : ""}slowest outlined`;
}

export class TimelineView {
  readonly sections: HTMLElement[];
  private readonly marks: Marks;
  private readonly steps: Step[];
  private readonly view: Viewport;
  private readonly lanes: LanesPicture;
  private readonly busy: BusyPicture;
  private readonly tips: EventTips;
  private readonly rangeLabel = html("span", { class: "in-sight" });
  private readonly banner = html("div", { class: "banner", role: "status" });
  private frame = 0;
  private pause = 0;
  private paintingMs = 0;

  constructor(
    private readonly run: Run,
    private readonly timeline: Timeline,
  ) {
    const marks = (this.marks = new Marks(timeline));
    this.steps = (timeline.path?.steps ?? []).sort((a, b) => a[0] - b[0]);
    const whole = Math.max(timeline.end, 1);
    this.view = {
      time: new Extent(whole, Math.max(timeline.tick * 20, whole / 1e12)),
      rows: new Extent(marks.height, plotHeight(marks) / maxLaneHeight),
    };
    this.tips = new EventTips(run, timeline, marks);
    this.lanes = new LanesPicture(run, marks, this.steps, this.view);
    this.busy = new BusyPicture(run, timeline, marks, this.view.time);
    const frame = html("div", {}, [this.lanes.canvas]);
    this.sections = [
      section("timeline", "Timeline", [
        this.tools(),
        this.banner,
        frame,
        this.legend(),
        ...this.notes(),
      ]),
      section("busy", "Busy slots", [
        this.busy.canvas,
        note([
          `How many ${run.tasksNest ? "resources were busy" : "tasks ran"} at once.`,
          timeline.held.length > 0 && "The line is the slots that the run held.",
          timeline.busyOfRest.length > 0 &&
            "The tasks that the timeline leaves out count, in grey.",
        ]),
      ]),
    ];
    this.listen(frame);
  }

  showFinding(number: number): void {
    this.highlight(findingSpotlight(this.run, this.marks, number), true);
    reveal("timeline");
  }

  showEvent(mark: number): void {
    reveal("timeline");
    this.pointAt(mark, "one event");
  }

  private listen(frame: HTMLElement): void {
    const { lanes, busy, tips, view } = this;
    const redraw = (): void => {
      hideTip();
      this.redraw(true);
    };
    const show = (tip: Tip | undefined, event: PointerEvent): void => {
      if (tip) showTip(tip, event.clientX, event.clientY);
      else hideTip();
    };
    enableGestures(lanes, view, redraw, (event) => {
      const step = lanes.stepAt(event.offsetX, event.offsetY);
      const mark = lanes.markAt(event.offsetX, event.offsetY);
      show(step ? tips.stepTip(step) : mark === undefined ? undefined : tips.markTip(mark), event);
    });
    enableGestures(busy, view, redraw, (event) => {
      show(busy.tipAt(event.offsetX, tips.when(busy.timeAt(event.offsetX))), event);
    });
    for (const { canvas } of [lanes, busy]) canvas.addEventListener("pointerleave", hideTip);
    onWidth(frame, (width) => {
      const left = Math.round(Math.min(lanes.labelLength * 7.2 + 12, 190, width * 0.27));
      lanes.layOut(width, left);
      busy.layOut(width, left);
      this.draw();
    });
    onThemeChange(() => {
      this.redraw();
    });
  }

  /** If painting is too slow to follow a gesture, shows previews until the gesture pauses. */
  private redraw(isGesture = false): void {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.pause);
    const isPreview = isGesture && this.paintingMs > frameMs;
    this.frame = requestAnimationFrame(() => {
      this.draw(isPreview);
      if (isPreview)
        this.pause = setTimeout(() => {
          this.redraw();
        }, pauseMs);
    });
  }

  private draw(isPreview = false): void {
    const theme = new Theme();
    const began = performance.now();
    this.lanes.draw(theme, isPreview);
    this.busy.draw(theme, isPreview);
    if (!isPreview) this.paintingMs = performance.now() - began;
    const { time } = this.view;
    this.rangeLabel.textContent = time.isWhole
      ? `All ${duration(time.whole)}`
      : `${duration(time.size)} from ${duration(time.from)}`;
  }

  private highlight(spotlight: Spotlight | undefined, zooms = false): void {
    this.lanes.highlight(spotlight);
    hideTip();
    if (spotlight && zooms) this.zoomTo(spotlight);
    const clear = button(["Clear"], () => {
      showAll(this.view);
      this.highlight(undefined);
      this.lanes.canvas.focus({ preventScroll: true });
    });
    fill(
      this.banner,
      spotlight ? [html("span", {}, [`Showing ${describe(spotlight)}.`]), clear] : [],
    );
    this.redraw();
  }

  private zoomTo({ marks: all, outlined = [], gap }: Spotlight): void {
    const highlighted = all.length > 0 ? all : outlined;
    const { marks, view } = this;
    showAll(view);
    if (!gap && highlighted.length === 0) return;
    let [from, to] = gap ?? [Infinity, -Infinity];
    for (const mark of highlighted)
      [from, to] = [Math.min(from, marks.start[mark]), Math.max(to, marks.end[mark])];
    const margin =
      to > from
        ? (to - from) * (gap || highlighted.length === 1 ? 0.5 : 0.06)
        : view.time.whole / 20;
    view.time.show(from - margin, to + margin);
    // Zoom vertically too, but only if the lanes are too thin to see.
    if (highlighted.length === 0 || plotHeight(marks) / marks.height >= 4) return;
    const [first, last] = [
      marks.laneOf(highlighted[0]),
      marks.laneOf(highlighted[highlighted.length - 1]),
    ];
    const rows = Math.max(10, (last.top - first.top) / 2);
    view.rows.show(first.top - rows, last.top + last.height + rows);
  }

  private pointAt(mark: number, title: string): void {
    const { marks, lanes } = this;
    this.highlight({ title, marks: [], outlined: [mark] }, true);
    const box = lanes.canvas.getBoundingClientRect();
    const y = box.y + lanes.middleOf(marks.laneOf(mark));
    showTip(this.tips.markTip(mark), box.x + lanes.x(marks.end[mark]), y);
  }

  /** Makes a button that steps through the marks that `find` returns, one for each click. */
  private stepButton(label: string, noun: string, find: () => number[]): HTMLElement {
    let marks: number[] | undefined;
    let next = 0;
    const element = button([label], () => {
      marks ??= find();
      const at = next++ % marks.length;
      this.pointAt(marks[at], `${noun} ${count(at + 1)} of ${count(marks.length)}`);
    });
    element.addEventListener("blur", hideTip);
    return element;
  }

  private tools(): HTMLElement {
    const { marks, view } = this;
    const tool = (label: string, change: () => void): HTMLElement =>
      button([label], () => {
        change();
        hideTip();
        this.redraw();
      });
    const zoom = (label: string, extent: Extent, factor: number): HTMLElement =>
      tool(label, () => {
        extent.zoom(factor);
      });
    const hasThinLanes = plotHeight(marks) < Math.floor(marks.height * maxLaneHeight);
    const hasKind = (kind: string): boolean =>
      this.timeline.tracks.some((track) => track[3] === kind);
    const ofKind = (kind: string): number[] => marks.where((_, lane) => lane.track[3] === kind);
    const byStart = (a: number, b: number): number => marks.start[a] - marks.start[b];
    return html("div", { class: "tools" }, [
      zoom("Zoom in", view.time, zoomStep),
      zoom("Zoom out", view.time, 1 / zoomStep),
      hasThinLanes && zoom("Taller", view.rows, 2),
      hasThinLanes && zoom("Flatter", view.rows, 1 / 2),
      tool("Reset", () => {
        showAll(view);
        this.highlight(undefined);
      }),
      this.steps.length > 0 &&
        tool("Critical path", () => {
          this.highlight(criticalPathSpotlight(this.run, marks, this.steps), true);
        }),
      hasKind("task") &&
        this.stepButton("Next slowest", "slowest task", () => marks.longest(ofKind("task"), 100)),
      marks.status.includes(failed) &&
        this.stepButton("Next failed", "failure", () =>
          marks.where((mark) => marks.status[mark] === failed).sort(byStart),
        ),
      hasKind("marker") && this.stepButton("Next marker", "marker", () => ofKind("marker")),
      this.rangeLabel,
    ]);
  }

  private legend(): HTMLElement {
    const { run, marks } = this;
    const drawn = new Set<number>();
    let hasGrey = false;
    for (const lane of marks.lanes) {
      if (lane.track[3] !== "task") continue;
      for (let mark = lane.first; mark < lane.end; ++mark) {
        drawn.add(marks.group[mark]);
        hasGrey ||= marks.status[mark] > failed;
      }
    }
    const entries: Child[] = run.groups.slice(0, namedColours).map(([name, label], rank) => {
      const onClick = (): void => {
        this.highlight(groupSpotlight(run, marks, rank));
      };
      const content = [swatch(colourOf(rank)), shortened(name, 40)];
      return drawn.delete(rank) && button(content, onClick, { title: label ?? name });
    });
    const entry = (colour: string, text: string): HTMLElement =>
      html("span", {}, [swatch(colour), text]);
    const kinds = new Set(this.timeline.tracks.map((track) => track[3]));
    const others = [...kinds].filter((kind) => kind !== "task" && kind !== "marker");
    return html("div", { class: "legend" }, [
      ...entries,
      drawn.delete(-1) && entry(colourOf(-1), "no group, or one of the least"),
      drawn.size > 0 &&
        entry(colourOf(namedColours), `${counted(drawn.size, "other group")}, in lighter colours`),
      others.length > 0 && entry("var(--other-kind)", others.join(", ")),
      marks.status.includes(failed) && entry("var(--failed)", "✕ failed"),
      hasGrey && entry(colourOf(-1), "killed or unfinished"),
    ]);
  }

  private notes(): Child[] {
    const { drawn, placed, unplaced, aligned, path, tracks, tick } = this.timeline;
    const table = this.run.events?.table;
    const lacking = unplaced.map(
      ([kind, events, failures]) =>
        counted(events, `${kind} event`) + (failures > 0 ? ` (${count(failures)} failed)` : ""),
    );
    return [
      note([
        drawn < placed &&
          `${count(placed - drawn)} of ${count(placed)} events are left out: the shortest, and none that failed.`,
        table !== undefined &&
          table.rows.length < table.total &&
          `Names and metrics are here for ${count(table.rows.length)} events: the slowest, the failed and then the longest.`,
        this.timeline.overlaps &&
          "The recorded times of tasks overlap, so some resources have more lanes than slots.",
        tick > 1 && `Times are rounded to ${duration(tick)}.`,
        unplaced.length > 0 && `Not drawn, as they have no start time: ${lacking.join(", ")}.`,
        tracks.some(([name, label]) => name === null && label !== null) &&
          "The least busy resources share the last lanes.",
        path !== null &&
          path.steps.length < path.total &&
          `The critical path shows the ${count(path.steps.length)} longest of its ${count(path.total)} steps.`,
        this.run.clock === "per_resource" &&
          `Each resource has its own clock${aligned ? ". They are shifted so that collectives end together." : ", so their starts may not line up."}`,
      ]),
      note([
        "Drag or use the arrow keys to move. The wheel, or + and −, zooms; with Shift it makes rows taller.",
      ]),
    ];
  }
}
