// What the timelines of a view share: the time axis, the zoom buttons and keys, and the drawing.
// The address holds the zoom, as in time=1.5to4 (seconds) and lanes=10to30.
import { follow, itemAt, read, remember, type Changes } from "./address";
import type { BusyPicture } from "./busy_picture";
import { Theme } from "./colours";
import { button, html, note, onWidth, type Child } from "./dom";
import { duration } from "./format";
import { enableGestures, onTimelineKey, zoomStep, type Point } from "./gestures";
import { describeSubjects, openPanel } from "./panel";
import type { RunTimeline } from "./run_timeline";
import { onThemeChange } from "./theme";
import { hideTip, showTip, type Tip } from "./tooltip";
import { showAll, type Extent } from "./viewport";

const frameMs = 16;
const pauseMs = 100;
const second = 1e9;

/** Returns the changes to the address that lead to the timeline, zoomed to what `show` names. */
export function placeOnTimeline(show: string): Changes {
  return { at: "timeline", show, time: null, lanes: null };
}

function rangeText({ from, to, size }: Extent, unit: number): string {
  const digits = Math.min(20, Math.max(0, 4 - Math.floor(Math.log10(size / unit))));
  return [from, to].map((each) => Number((each / unit).toFixed(digits))).join("to");
}

function showRange(extent: Extent, text: string | null, unit: number): void {
  const [from, to] = (text ?? "").split("to").map((each) => Number(each) * unit);
  if (Number.isFinite(from + to) && from < to) extent.show(from, to);
  else extent.show(0, extent.whole);
}

function showTipAt(tip: Tip | undefined, { event }: Point): void {
  if (tip) showTip(tip, event.clientX, event.clientY);
  else hideTip();
}

export class TimelineFrame {
  private readonly time: Extent;
  private readonly rangeLabel = html("span", { class: "in-sight" });
  private frame = 0;
  private pause = 0;
  private paintingMs = 0;
  private isZooming = false;

  constructor(
    private readonly sides: RunTimeline[],
    private readonly busy?: BusyPicture,
  ) {
    this.time = sides[0].view.time;
  }

  /** `sections` hold the canvases. Call this after following `show`, which sets the spotlights. */
  start(holder: HTMLElement, sections: HTMLElement[]): void {
    const { sides, busy } = this;
    for (const side of sides) this.listenTo(side);
    if (busy) {
      const hover = (point: Point): void => {
        showTipAt(busy.tipAt(point.x, sides[0].details.when(busy.timeAt(point.x))), point);
      };
      enableGestures(busy, sides[0].view, {
        onChange: this.rememberZoom,
        onHover: hover,
        onPick: hover,
      });
    }
    for (const each of sections) this.listenToKeys(each);
    follow(["show", "time", ...sides.map(({ prefix }) => `${prefix}lanes`)], () => {
      this.applyZoom();
    });
    follow(["open"], () => {
      for (const side of sides) side.outlineOpenEvent();
      this.redraw();
    });
    onWidth(holder, (width) => {
      const letters = Math.max(...sides.map(({ lanes }) => lanes.labelLength));
      const left = Math.round(Math.min(letters * 7.2 + 12, 190, width * 0.27));
      for (const picture of [...sides.map(({ lanes }) => lanes), busy])
        picture?.layOut(width, left);
      this.draw();
    });
    onThemeChange(() => {
      this.redraw();
    });
  }

  /** Returns the changes to the address that keep the present zoom. */
  zoom(): Changes {
    const changes: Changes = { time: rangeText(this.time, second) };
    for (const { prefix, view } of this.sides)
      changes[`${prefix}lanes`] = view.rows.isWhole ? null : rangeText(view.rows, 1);
    return changes;
  }

  readonly reset = (): void => {
    for (const { view } of this.sides) showAll(view);
    remember({ ...this.zoom(), time: null, show: null });
  };

  tools(others: Child[]): HTMLElement {
    const zoomButton = (label: string, extents: Extent[], factor: number): HTMLElement =>
      button([label], () => {
        for (const extent of extents) extent.zoom(factor);
        this.rememberZoom();
      });
    const rows = this.sides.filter((side) => side.hasThinLanes).map(({ view }) => view.rows);
    return html("div", { class: "tools" }, [
      zoomButton("Zoom in", [this.time], zoomStep),
      zoomButton("Zoom out", [this.time], 1 / zoomStep),
      rows.length > 0 && zoomButton("Taller", rows, 2),
      rows.length > 0 && zoomButton("Flatter", rows, 1 / 2),
      button(["Reset"], this.reset),
      ...others,
      this.rangeLabel,
    ]);
  }

  help(): HTMLElement | null {
    return note([
      "Choose an event for its details. Drag or use the arrow keys to move.",
      "To zoom, pinch, press + and −, or hold Ctrl and turn the wheel. Shift with the wheel makes the lanes taller.",
    ]);
  }

  private readonly rememberZoom = (): void => {
    const changes = this.zoom();
    // Without `time`, the timeline would zoom to what it highlights.
    const isPlain = this.time.isWhole && read("show") === null;
    this.isZooming = true;
    remember(isPlain ? { ...changes, time: null } : changes);
    this.isZooming = false;
  };

  private applyZoom(): void {
    const [first] = this.sides;
    if (read("time") === null && this.sides.length === 1 && first.lanes.spotlight) {
      first.zoomToSpotlight();
    } else {
      showRange(this.time, read("time"), second);
      for (const { prefix, view } of this.sides) showRange(view.rows, read(`${prefix}lanes`), 1);
    }
    hideTip();
    this.redraw(this.isZooming);
  }

  private listenTo(side: RunTimeline): void {
    describeSubjects(`${side.prefix}step`, (which) => {
      const step = itemAt(side.steps, which);
      return step && side.details.stepTip(step);
    });
    enableGestures(side.lanes, side.view, {
      onChange: this.rememberZoom,
      onHover: (point) => {
        showTipAt(side.tipAt(point), point);
      },
      onPick: (point) => {
        hideTip();
        openPanel(side.subjectAt(point));
      },
    });
  }

  /** The whole section takes the keys, so that they also work after a click on a button. */
  private listenToKeys(section: HTMLElement): void {
    section.tabIndex = -1;
    section.addEventListener("keydown", (event) => {
      const side = this.sides.find(({ lanes }) => lanes.canvas === event.target) ?? this.sides[0];
      if (!onTimelineKey(side.view, event)) return;
      event.preventDefault();
      this.rememberZoom();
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
    cancelAnimationFrame(this.frame);
    const theme = new Theme();
    const began = performance.now();
    for (const { lanes } of this.sides) lanes.draw(theme, isPreview);
    this.busy?.draw(theme, isPreview);
    if (!isPreview) this.paintingMs = performance.now() - began;
    const { time } = this;
    this.rangeLabel.textContent = time.isWhole
      ? `All ${duration(time.whole)}`
      : `${duration(time.size)} from ${duration(time.from)}`;
  }
}
