// Draws the timeline: the critical path and the markers on top, and the lanes of events below.
import { axisHeight, TimeCanvas } from "./canvas";
import { colourNumber, cssOf, groupRanks, textColourOn, type Theme } from "./colours";
import type { Run, Step, Track } from "./data";
import { inWords, resourceTitle } from "./format";
import { failed, firstIndexWhere, type Lane, type Marks } from "./marks";
import { shortenerOf } from "./names";
import { colourOfMark, markColours, Raster } from "./raster";
import type { Period, Spotlight } from "./spotlight";
import type { Viewport } from "./viewport";

const stripHeight = 20;
export const maxLaneHeight = 20;
/** The characters that fit beside the plot. */
const longestLabel = 24;

export class LanesPicture extends TimeCanvas {
  /** The mark that the panel describes. */
  chosen?: number;
  /** Set by highlight(). */
  spotlight?: Spotlight;
  private raster?: Raster;
  private highlighted?: Uint8Array;
  private highlightedTracks?: Set<Track>;
  private readonly ranks: Map<string | null, number>;
  private readonly titles: string[];
  private shorten = (title: string): string => title;
  /** The length of the longest label beside the plot, in characters. */
  readonly labelLength: number;
  private readonly markers: Lane | undefined;
  /** The failed marks of each lane. */
  private readonly failures = new Map<Lane, number[]>();

  constructor(
    private readonly run: Run,
    private readonly marks: Marks,
    private readonly steps: Step[],
    private readonly view: Viewport,
    private readonly height: number,
  ) {
    super("Timeline. Plus and minus zoom, the arrow keys move, and 0 shows all.", view.time, true);
    this.ranks = groupRanks(run);
    this.titles = (run.timeline?.tracks ?? []).filter(([name]) => name !== null).map(resourceTitle);
    const longest = this.titles.reduce((most, { length }) => Math.max(most, length), 13);
    this.labelLength = Math.min(longest, longestLabel);
    this.markers = marks.lanes.find((lane) => lane.height === 0);
    for (const mark of marks.where((each) => marks.status[each] === failed)) {
      const lane = marks.laneOf(mark);
      if (!this.failures.get(lane)?.push(mark)) this.failures.set(lane, [mark]);
    }
  }

  private get markerTop(): number {
    return axisHeight + (this.steps.length > 0 ? stripHeight + 4 : 0);
  }

  layOut(width: number, left: number): void {
    const top = this.markerTop + (this.markers ? stripHeight : 0);
    this.resize(width, { left, top, width: width - left, height: this.height });
    this.shorten = shortenerOf(this.titles, Math.floor((left - 8) / 7));
    this.raster = new Raster(this.marks, this.view, this.plot);
  }

  highlight(spotlight: Spotlight | undefined): void {
    this.spotlight = spotlight;
    this.highlighted = this.highlightedTracks = undefined;
    if (!spotlight || (spotlight.marks.length === 0 && !spotlight.dimsAll)) return;
    const highlighted = (this.highlighted = new Uint8Array(this.marks.start.length));
    for (const mark of spotlight.marks) highlighted[mark] = 1;
    const lanes = this.marks.lanes.filter(({ first, end }) =>
      highlighted.subarray(first, end).includes(1),
    );
    if (lanes.length > 0) this.highlightedTracks = new Set(lanes.map(({ track }) => track));
  }

  /** `row` is in the same unit as `Lane.top`. */
  y(row: number): number {
    return this.plot.top + ((row - this.view.rows.from) / this.view.rows.size) * this.plot.height;
  }

  middleOf(lane: Lane): number {
    return lane.height === 0 ? this.markerTop + 10 : this.y(lane.top + lane.height / 2);
  }

  private isVisible(lane: Lane): boolean {
    const middle = lane.top + lane.height / 2;
    return lane.height > 0 && middle >= this.view.rows.from && middle <= this.view.rows.to;
  }

  /** A preview stretches the last painted image instead of painting the marks again. */
  draw(theme: Theme, isPreview: boolean): void {
    if (!this.raster) return;
    if (!isPreview) this.raster.paint(theme, this.highlighted);
    this.clear();
    this.drawAxis(theme);
    this.raster.show(this.pen);
    this.drawResources(theme);
    if (this.steps.length > 0) this.label("critical path", axisHeight + stripHeight / 2, theme);
    if (this.markers) this.label("markers", this.middleOf(this.markers), theme);
    this.clipped(() => {
      this.drawNames(theme);
      this.drawPath(theme);
      this.drawMarkers(theme);
      this.drawFailures(theme);
      this.drawSpotlight(theme);
    });
  }

  /** Labels as many resources as fit. Each label is centred on the visible part of its lanes. */
  private drawResources(theme: Theme): void {
    const { top, height } = this.plot;
    let free = top - 4;
    let above: Lane | undefined;
    for (const lane of this.marks.lanes) {
      if (!lane.isFirstOfTrack || lane.height === 0) continue;
      const isSameResource = above?.track[0] === lane.track[0] && above.track[1] === lane.track[1];
      above = lane;
      const from = Math.max(top, this.y(lane.top));
      const to = Math.min(top + height, this.y(lane.top + lane.height * lane.track[4]));
      const middle = (from + to) / 2;
      if (to <= from || middle - 6 < free || middle + 4 > top + height) continue;
      if (isSameResource && to - from < 10) continue;
      if (to - from < 12 && this.highlightedTracks?.has(lane.track) === false) continue;
      this.label(
        isSameResource ? inWords(lane.track[3]) : this.shorten(resourceTitle(lane.track)),
        middle,
        theme,
      );
      free = middle + 6;
      if (to - from > 24) this.pen.fillRect(this.plot.left - 3, from, 1, to - from - 1);
    }
  }

  /** Writes text in a box, centred vertically, if the box is wide enough. */
  private writeIn([left, top, width, height]: number[], text: string, ink: string): void {
    const from = Math.max(left, this.plot.left);
    const room = Math.min(left + width, this.plot.left + this.plot.width) - from - 8;
    // A name that is cut very short is only noise.
    if (room < Math.min(this.pen.measureText(text).width, 140)) return;
    this.pen.fillStyle = ink;
    this.pen.fillText(this.fitText(text, room), from + 4, top + height / 2);
  }

  private drawNames(theme: Theme): void {
    const { marks, time } = this;
    const height = this.y(1) - this.y(0);
    if (height < 13 || this.run.groups.length < 2) return;
    const inks = markColours(theme).map(textColourOn);
    const shortest = (48 / this.plot.width) * time.size;
    for (const lane of marks.lanes) {
      if (lane.height < 1 || !this.isVisible(lane)) continue;
      const [first, end] = marks.within(lane, time.from, time.to);
      for (let mark = first; mark < end; ++mark) {
        const group = marks.group[mark];
        if (marks.length(mark) < shortest || group < 0 || this.highlighted?.[mark] === 0) continue;
        const ink = inks[colourOfMark(marks, mark, true)];
        const box = this.box(marks.start[mark], marks.end[mark], this.y(lane.top), height);
        this.writeIn(box, this.run.groups[group][0], ink);
      }
    }
  }

  private drawPath(theme: Theme): void {
    const { pen, time } = this;
    const colours = theme.groupColours();
    const muted = theme.text("--muted");
    for (const [start, length, , group, kind] of this.steps) {
      if (start > time.to || start + length < time.from) continue;
      const box = this.box(start, start + length, axisHeight, stripHeight - 2);
      const colour = colours[colourNumber(this.ranks.get(group) ?? -1)];
      pen.fillStyle = kind === "gap" ? muted : cssOf(colour);
      if (kind === "gap") {
        pen.fillRect(box[0], axisHeight + stripHeight / 2 - 1, box[2], 1);
        continue;
      }
      pen.fillRect(box[0], box[1], box[2] >= 4 ? box[2] - 1 : box[2], box[3]);
      if (box[2] > 48) this.writeIn(box, group ?? "", textColourOn(colour));
    }
  }

  private drawMarkers(theme: Theme): void {
    if (!this.markers) return;
    const { pen, plot, marks } = this;
    const [first, end] = marks.within(this.markers, this.time.from, this.time.to);
    const [ink, failure] = [theme.text("--ink"), theme.text("--failed")];
    const y = this.middleOf(this.markers);
    let last = "";
    for (let mark = first; mark < end; ++mark) {
      const x = Math.round(this.x(marks.start[mark]));
      const colour = marks.status[mark] === failed ? failure : ink;
      if (last === (last = `${colour}${x}`)) continue;
      pen.fillStyle = colour;
      pen.fill(new Path2D(`M${x - 5} ${y - 5}h11l-5.5 10z`));
      pen.globalAlpha = 0.35;
      if (end - first < 100) pen.fillRect(x, y, 1, plot.top + plot.height - y);
      pen.globalAlpha = 1;
    }
  }

  /** Draws a cross on each failure, so that it shows even if tiny or to a colour-blind reader. */
  private drawFailures(theme: Theme): void {
    const { pen, marks, time } = this;
    const places = new Map<number, number[]>();
    for (const [lane, failures] of this.failures) {
      if (!this.isVisible(lane)) continue;
      const y = this.middleOf(lane);
      for (const mark of failures) {
        if (marks.end[mark] < time.from || marks.start[mark] > time.to) continue;
        const x = this.x(Math.min(marks.end[mark], time.to));
        places.set(Math.floor(y / 10) * 1e4 + Math.floor(x / 10), [x, y]);
      }
    }
    // Use smaller crosses if there are very many, so that they do not hide the tasks.
    const arm = places.size > 300 ? 2 : 3.5;
    pen.beginPath();
    for (const [x, y] of places.values()) {
      pen.moveTo(x - arm, y - arm);
      pen.lineTo(x + arm, y + arm);
      pen.moveTo(x + arm, y - arm);
      pen.lineTo(x - arm, y + arm);
    }
    for (const [variable, width] of [
      ["--panel", arm + 0.5] as const,
      ["--failed-cross", arm / 2 + 0.25] as const,
    ]) {
      pen.strokeStyle = theme.text(variable);
      pen.lineWidth = width;
      pen.stroke();
    }
  }

  private drawSpotlight(theme: Theme): void {
    const { pen, plot, marks } = this;
    pen.strokeStyle = pen.fillStyle = theme.text("--ink");
    pen.lineWidth = 1.5;
    for (const mark of [this.spotlight?.outlined ?? [], this.chosen ?? []].flat()) {
      const lane = marks.laneOf(mark);
      if (!this.isVisible(lane)) continue;
      const height = Math.max(4, this.y(lane.height) - this.y(0) - 1);
      const top = this.middleOf(lane) - height / 2 - 0.5;
      pen.strokeRect(...this.box(marks.start[mark], marks.end[mark], top, height));
    }
    pen.setLineDash([4, 3]);
    const stretches = this.spotlight?.stretches ?? [];
    for (const [at, [period, label]] of stretches.entries()) {
      const box = this.box(...period, plot.top, plot.height - 1);
      pen.strokeRect(...box);
      pen.globalAlpha = 0.08;
      pen.fillRect(...box);
      pen.globalAlpha = 1;
      // Highlighted tasks already show their group's name, so a label is drawn only without them.
      // Labels would overprint where stretches overlap, so only the first of those gets one.
      const overlaps = ([[from, to]]: [Period, string]): boolean =>
        from < period[1] && to > period[0];
      const isClear = this.spotlight?.marks.length === 0 && !stretches.slice(0, at).some(overlaps);
      if (isClear) this.writeIn(box, label, theme.text("--ink"));
    }
  }

  stepAt(x: number, y: number): Step | undefined {
    if (y < axisHeight || y >= axisHeight + stripHeight || x < this.plot.left) return undefined;
    const ns = this.timeAt(x);
    return this.steps.find(([start, length]) => start <= ns && ns < start + length);
  }

  /** Returns the nearest mark within `reach` pixels, preferring failed and then longer ones. */
  markAt(x: number, y: number, reach: number): number | undefined {
    const { marks } = this;
    if (x < this.plot.left) return undefined;
    const below = firstIndexWhere(
      0,
      marks.lanes.length,
      (at) => this.y(marks.lanes[at].top) > y + reach,
    );
    const lanes =
      this.markers && Math.abs(y - this.middleOf(this.markers)) < 8 ? [this.markers] : [];
    for (let at = below - 1; at >= 0 && y >= this.plot.top; --at) {
      const lane = marks.lanes[at];
      if (lane.height > 0) lanes.push(lane);
      if (this.y(lane.top) < y - reach) break;
    }
    let best: number | undefined;
    let least = Infinity;
    for (const lane of lanes) {
      const halfHeight = lane.height === 0 ? 8 : (this.y(lane.height) - this.y(0)) / 2;
      const down = Math.max(0, Math.abs(y - this.middleOf(lane)) - halfHeight);
      const [first, end] = marks.within(lane, this.timeAt(x - reach), this.timeAt(x + reach));
      for (let mark = first; mark < end; ++mark) {
        const across = Math.max(0, this.x(marks.start[mark]) - x, x - this.x(marks.end[mark]));
        const bonus =
          (marks.status[mark] === failed ? 2 : 0) + marks.length(mark) / this.time.whole;
        const distance = Math.floor(across) + Math.floor(down) - bonus;
        if (distance < least) [best, least] = [mark, distance];
      }
    }
    return best;
  }
}
