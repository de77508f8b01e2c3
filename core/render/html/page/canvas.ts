// The base class of the timeline and the chart of busy slots: a high-DPI canvas with a time axis.
import type { Theme } from "./colours";
import { html } from "./dom";
import { axisTime, shortened, timeStep } from "./format";
import type { Surface } from "./gestures";
import type { Extent, Plot } from "./viewport";

export const axisHeight = 22;

export class TimeCanvas implements Surface {
  readonly canvas: HTMLCanvasElement;
  readonly pen: CanvasRenderingContext2D;
  plot: Plot = { left: 0, top: 0, width: 1, height: 1 };

  constructor(
    label: string,
    readonly time: Extent,
    readonly hasRows: boolean,
  ) {
    this.canvas = html("canvas", { tabindex: 0, role: "application", "aria-label": label });
    this.pen = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  }

  resize(width: number, plot: Plot): void {
    const height = plot.top + plot.height + 2;
    this.plot = plot;
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    this.canvas.style.height = `${height}px`;
  }

  x(ns: number): number {
    return this.plot.left + ((ns - this.time.from) / this.time.size) * this.plot.width;
  }

  timeAt(x: number): number {
    return this.time.from + ((x - this.plot.left) / this.plot.width) * this.time.size;
  }

  clear(): void {
    this.pen.reset();
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = "11px system-ui, sans-serif";
    this.pen.textBaseline = "middle";
  }

  /** Calls `draw` with everything left and right of the plot clipped off. */
  clipped(draw: () => void): void {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(this.plot.left, 0, this.plot.width, this.plot.top + this.plot.height);
    this.pen.clip();
    draw();
    this.pen.restore();
  }

  /** Returns the rectangle of a period, cut off just outside the plot. */
  box(from: number, to: number, top: number, height: number): [number, number, number, number] {
    const left = Math.max(this.x(from), -10);
    const right = Math.min(this.x(to), this.plot.left + this.plot.width + 10);
    return [left, top, Math.max(right - left, 1), height];
  }

  fitText(text: string, width: number): string {
    const whole = this.pen.measureText(text).width;
    return whole <= width ? text : shortened(text, Math.floor((text.length * width) / whole) - 1);
  }

  /** Draws a label to the left of the plot. */
  label(text: string, y: number, theme: Theme): void {
    this.pen.fillStyle = theme.text("--muted");
    this.pen.textAlign = "right";
    this.pen.fillText(this.fitText(text, this.plot.left - 8), this.plot.left - 6, y);
    this.pen.textAlign = "left";
  }

  drawAxis(theme: Theme): void {
    const { pen, plot, time } = this;
    const step = timeStep(time.size * Math.min(110 / plot.width, 1 / 4));
    pen.fillStyle = theme.text("--muted");
    for (let tick = Math.ceil(time.from / step); tick * step <= time.to; ++tick) {
      const x = Math.round(this.x(tick * step));
      const text = axisTime(tick * step, step);
      pen.globalAlpha = 0.18;
      pen.fillRect(x, 4, 1, plot.top + plot.height - 4);
      pen.globalAlpha = 1;
      if (x + pen.measureText(text).width < plot.left + plot.width) pen.fillText(text, x + 4, 10);
    }
  }
}
