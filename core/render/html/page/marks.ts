// Decodes the timeline's events into typed arrays. A mark is one drawn event, known by its index.
import type { Timeline, Track } from "./data";

export const statuses = ["ok", "failed", "killed", "unfinished"];
export const failed = statuses.indexOf("failed");
const killed = statuses.indexOf("killed");

/** One row of marks, `first` up to `end`. `top` and `height` are in heights of a task's lane. */
export interface Lane {
  track: Track;
  isFirstOfTrack: boolean;
  first: number;
  end: number;
  top: number;
  height: number;
}

/** Returns a reader of the numbers that append_packed() in core/render/html/marks.cpp wrote. */
function unpacker(text: string): () => number {
  const digits = new Uint8Array(128);
  Array.from("0123456789ABCDEFGHIJKLMNOPQRSTUVabcdefghijklmnopqrstuvwxyzWXYZ-_").forEach(
    (letter, value) => (digits[letter.charCodeAt(0)] = value),
  );
  let at = 0;
  return () => {
    let number = 0;
    for (let weight = 1; ; weight *= 32) {
      const digit = digits[text.charCodeAt(at++)];
      number += (digit & 31) * weight;
      if (digit < 32) return number;
    }
  };
}

/** Binary search for the first index in [low, high) that passes. All later ones must pass too. */
export function firstIndexWhere(
  low: number,
  high: number,
  passes: (at: number) => boolean,
): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Marks {
  readonly start: Float64Array;
  readonly end: Float64Array;
  /** The index in `Run.groups`, or -1. */
  readonly group: Int32Array;
  readonly status: Uint8Array;
  readonly repeats: Uint8Array;
  /** From top to bottom. The markers' lane has height 0, since it is drawn above the plot. */
  readonly lanes: Lane[] = [];
  readonly height: number;

  constructor(timeline: Timeline) {
    this.start = new Float64Array(timeline.drawn);
    this.end = new Float64Array(timeline.drawn);
    this.group = new Int32Array(timeline.drawn);
    this.status = new Uint8Array(timeline.drawn);
    this.repeats = new Uint8Array(timeline.drawn);
    const next = unpacker(timeline.marks);
    let first = 0;
    let top = 0;
    let above: Track | undefined;
    for (const track of timeline.tracks) {
      const [resource, , , kind, lanes] = track;
      const height = kind === "task" ? 1 : kind === "marker" ? 0 : 0.4;
      if (height > 0 && above && above[0] !== resource && (lanes > 1 || above[3] !== "task"))
        top += 0.4;
      for (let lane = 0; lane < lanes; ++lane) {
        const end = first + next();
        this.readLane(first, end, next, timeline.tick);
        this.lanes.push({ track, isFirstOfTrack: lane === 0, first, end, top, height });
        first = end;
        top += height;
      }
      above = track;
    }
    this.height = Math.max(top, 1);
  }

  private readLane(first: number, end: number, next: () => number, tick: number): void {
    let ticks = 0;
    for (let mark = first; mark < end; ++mark) {
      this.start[mark] = (ticks += next()) * tick;
      this.end[mark] = (ticks += next()) * tick;
      const style = next();
      this.group[mark] = (style >> 3) - 1;
      this.repeats[mark] = style & 4;
      this.status[mark] = style & 3;
    }
  }

  laneOf(mark: number): Lane {
    return this.lanes[firstIndexWhere(0, this.lanes.length, (at) => this.lanes[at].end > mark)];
  }

  /** Returns the range [first, end) of the lane's marks that overlap the period. */
  within(lane: Lane, from: number, to: number): [number, number] {
    const first = firstIndexWhere(lane.first, lane.end, (mark) => this.end[mark] >= from);
    return [first, firstIndexWhere(first, lane.end, (mark) => this.start[mark] > to)];
  }

  isLost(mark: number): boolean {
    return this.status[mark] === failed || this.status[mark] === killed;
  }

  length(mark: number): number {
    return this.end[mark] - this.start[mark];
  }

  /** Returns the marks that pass the test, lane by lane. */
  where(passes: (mark: number, lane: Lane) => boolean): number[] {
    const found = [];
    for (const lane of this.lanes) {
      for (let mark = lane.first; mark < lane.end; ++mark) if (passes(mark, lane)) found.push(mark);
    }
    return found;
  }

  /** Returns up to `most` of the given marks, longest first. */
  longest(marks: number[], most: number): number[] {
    const lengths = Float64Array.from(marks, (mark) => this.length(mark)).sort();
    const least = lengths[Math.max(0, lengths.length - most)];
    const long = marks.filter((mark) => this.length(mark) >= least);
    return long.sort((a, b) => this.length(b) - this.length(a)).slice(0, most);
  }
}
