// The visible part of the timeline.

/** A visible range that always stays within 0 to `whole`. */
export class Extent {
  from = 0;
  to: number;

  constructor(
    readonly whole: number,
    private readonly narrowest: number,
  ) {
    this.to = whole;
  }

  get size(): number {
    return this.to - this.from;
  }

  get isWhole(): boolean {
    return this.size >= this.whole * (1 - 1e-9);
  }

  show(from: number, to: number): void {
    const size = Math.min(this.whole, Math.max(to - from, this.narrowest));
    this.from = Math.max(0, Math.min((from + to - size) / 2, this.whole - size));
    this.to = this.from + size;
  }

  /** A factor above 1 zooms in. `fixed` is the point that does not move, from 0 to 1. */
  zoom(factor: number, fixed = 0.5): void {
    const size = Math.max(this.size / factor, this.narrowest);
    const from = this.from + (this.size - size) * fixed;
    this.show(from, from + size);
  }

  /** Pans by a multiple of the visible size. */
  move(by: number): void {
    this.show(this.from + by * this.size, this.to + by * this.size);
  }
}

export interface Viewport {
  time: Extent;
  rows: Extent;
}

export function showAll(view: Viewport): void {
  view.time.show(0, view.time.whole);
  view.rows.show(0, view.rows.whole);
}

/** The position of the plot within its canvas, in CSS pixels. */
export interface Plot {
  left: number;
  top: number;
  width: number;
  height: number;
}
