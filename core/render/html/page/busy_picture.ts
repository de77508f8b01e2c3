// The chart of how many tasks ran at once, stacked by group, with a line for the slots held.
import { axisHeight, TimeCanvas } from "./canvas";
import { colourCount, colourNumber, cssOf, namedColours, type Theme } from "./colours";
import type { Run, Timeline } from "./data";
import { count, real, roundStep } from "./format";
import type { Marks } from "./marks";
import type { Tip } from "./tooltip";
import type { Extent } from "./viewport";

export class BusyPicture extends TimeCanvas {
  /** For each colour, the mean number of its tasks in each column of pixels. */
  private levels: Float64Array[] = [];
  /** The period that `levels` covers. */
  private measured = [0, 1];

  constructor(
    private readonly run: Run,
    private readonly timeline: Timeline,
    private readonly marks: Marks,
    time: Extent,
  ) {
    super("Busy slots over time. It zooms and moves with the timeline.", time, false);
  }

  layOut(width: number, left: number): void {
    this.resize(width, { left, top: axisHeight, width: width - left, height: 130 });
  }

  private measure(): void {
    const { marks, time } = this;
    const { width } = this.plot;
    const scale = width / time.size;
    this.measured = [time.from, time.to];
    // First record the change from each column to the next. A running sum then yields the levels.
    this.levels = Array.from({ length: colourCount }, () => new Float64Array(width + 2));
    for (const lane of marks.lanes) {
      // If tasks nest, only the outermost task counts as using a slot.
      if (lane.track[3] !== "task" || (this.run.tasksNest && !lane.isFirstOfTrack)) continue;
      const [first, end] = marks.within(lane, time.from, time.to);
      for (let mark = first; mark < end; ++mark) {
        if (marks.repeats[mark]) continue;
        const changes = this.levels[colourNumber(marks.group[mark])];
        const left = Math.max(0, (marks.start[mark] - time.from) * scale);
        const right = Math.min(width, (marks.end[mark] - time.from) * scale);
        const [from, to] = [left | 0, right | 0];
        changes[from] += 1 - (left - from);
        changes[from + 1] += left - from;
        changes[to] -= 1 - (right - to);
        changes[to + 1] -= right - to;
      }
    }
    for (const level of this.levels) for (let x = 1; x < width; ++x) level[x] += level[x - 1];
    const rest = this.timeline.busyOfRest;
    for (let x = 0; x < width && rest.length > 0; ++x) {
      const stretch = Math.floor(
        (this.timeAt(this.plot.left + x) / this.timeline.end) * rest.length,
      );
      this.levels[colourCount - 1][x] += rest[stretch];
    }
  }

  private busyAt(column: number): number {
    return this.levels.reduce((sum, level) => sum + level[column], 0);
  }

  private heldAt(ns: number): number | undefined {
    return this.timeline.held.findLast(([time]) => time <= ns)?.[1];
  }

  /** A preview stretches the last measured levels instead of measuring them again. */
  draw(theme: Theme, isPreview: boolean): void {
    const { pen, plot, time } = this;
    if (!isPreview) this.measure();
    let peak = Math.max(1, this.heldAt(time.from) ?? 0);
    for (let x = 0; x < plot.width; ++x) peak = Math.max(peak, this.busyAt(x) - 1e-6);
    for (const [at, slots] of this.timeline.held) {
      if (at >= time.from && at <= time.to) peak = Math.max(peak, slots);
    }
    const step = roundStep(Math.max(1, peak / 4));
    const y = (level: number): number => plot.top + plot.height * (1 - level / (peak * 1.06));
    this.clear();
    this.drawAxis(theme);
    for (let level = 0; level <= peak + 1e-3; level += step) {
      this.label(count(level), Math.min(y(level), y(0) - 4), theme);
      pen.globalAlpha = 0.18;
      pen.fillRect(plot.left, Math.round(y(level)), plot.width, 1);
      pen.globalAlpha = 1;
    }
    this.clipped(() => {
      this.drawLevels(theme, y);
      this.drawHeld(theme, y);
    });
  }

  private drawLevels(theme: Theme, y: (level: number) => number): void {
    const { pen, plot } = this;
    const [left, right] = this.measured.map((ns) => this.x(ns));
    const width = (right - left) / plot.width;
    const below = new Float64Array(plot.width);
    theme.groupColours().forEach((colour, number) => {
      const level = this.levels[number];
      pen.fillStyle = cssOf(colour);
      for (let x = 0; x < plot.width; ++x) {
        if (level[x] < 1e-6) continue;
        const bottom = y(below[x]);
        const top = y((below[x] += level[x]));
        pen.fillRect(Math.round(left + x * width), top, Math.ceil(width - 1e-6), bottom - top);
      }
    });
  }

  private drawHeld(theme: Theme, y: (level: number) => number): void {
    const { pen, time } = this;
    let level = 0;
    pen.beginPath();
    for (const [at, slots] of this.timeline.held) {
      const x = this.x(Math.min(Math.max(at, time.from - time.size), time.to + time.size));
      pen.lineTo(x, y(level));
      pen.lineTo(x, y((level = slots)));
    }
    pen.strokeStyle = theme.text("--ink");
    pen.lineWidth = 1.5;
    pen.stroke();
  }

  tipAt(x: number, title: string): Tip | undefined {
    const column = Math.floor(x - this.plot.left);
    if (column < 0 || column >= this.plot.width || this.levels.length === 0) return undefined;
    const shown = (level: number): string => real(Math.abs(Math.round(level * 10) / 10));
    const held = this.heldAt(this.timeAt(x));
    const lines: Tip["lines"] = [
      ["busy", shown(this.busyAt(column))],
      ["held", held === undefined ? null : count(held)],
    ];
    this.run.groups.slice(0, namedColours).forEach(([name], rank) => {
      if (this.levels[rank][column] >= 0.05) lines.push([name, shown(this.levels[rank][column])]);
    });
    return { title, lines };
  }
}
