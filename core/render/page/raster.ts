// Paints the marks pixel by pixel, since a canvas takes a second for a million rectangles.
import { colourCount, colourNumber, type Theme } from "./colours";
import { failed, type Lane, type Marks } from "./marks";
import type { Viewport } from "./viewport";

const paleStrength = 0.5;
const dimStrength = 0.16;

export class Raster {
  readonly image: ImageData;
  private readonly pixels: Uint32Array;

  constructor(
    private readonly marks: Marks,
    private readonly view: Viewport,
    width: number,
    height: number,
  ) {
    this.image = new ImageData(Math.max(1, width), Math.max(1, height));
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  /** If there is `lit`, the marks that it leaves at 0 are dim. */
  paint(theme: Theme, lit: Uint8Array | undefined): void {
    const variables = Array.from({ length: colourCount }, (_, i) => `--colour-${i}`);
    variables.push("--other-kind", "--failed");
    const [whole, pale, dim] = [1, paleStrength, dimStrength].map((strength) =>
      variables.map((each) => theme.pixel(each, strength)),
    );
    const { group, status } = this.marks;
    const colour = (mark: number, isTask: boolean): number =>
      status[mark] === failed ? colourCount + 1 : isTask ? colourNumber(group[mark]) : colourCount;
    this.pixels.fill(0);
    // Where marks share a pixel, those that matter come last.
    if (lit) this.pass((mark, isTask) => (lit[mark] ? 0 : dim[colour(mark, isTask)]));
    this.pass((mark, isTask) =>
      lit?.[mark] === 0
        ? 0
        : (isTask && status[mark] > failed ? pale : whole)[colour(mark, isTask)],
    );
  }

  private pass(pixelOf: (mark: number, isTask: boolean) => number): void {
    const { rows } = this.view;
    const { width, height } = this.image;
    const scale = height / rows.size;
    for (const lane of this.marks.lanes) {
      if (lane.height === 0 || lane.top + lane.height <= rows.from || lane.top >= rows.to) continue;
      const top = Math.min(height - 1, Math.max(0, Math.round((lane.top - rows.from) * scale)));
      const gap = lane.height * scale >= 4 ? 1 : 0;
      const bottom = Math.min(
        height,
        Math.round((lane.top + lane.height - rows.from) * scale) - gap,
      );
      this.paintLine(lane, top * width, pixelOf);
      for (let y = top + 1; y < bottom; ++y) {
        this.pixels.copyWithin(y * width, top * width, (top + 1) * width);
      }
    }
  }

  private paintLine(
    lane: Lane,
    offset: number,
    pixelOf: (mark: number, isTask: boolean) => number,
  ): void {
    const { pixels, marks } = this;
    const { from, to, size } = this.view.time;
    const { width } = this.image;
    const scale = width / size;
    const isTask = lane.track[3] === "task";
    const [first, end] = marks.within(lane, from, to);
    for (let mark = first; mark < end; ++mark) {
      const pixel = pixelOf(mark, isTask);
      if (pixel === 0) continue;
      const left = Math.min(width - 1, Math.max(0, (marks.start[mark] - from) * scale)) | 0;
      const right = Math.min(width + 1, (marks.end[mark] - from) * scale) | 0;
      pixels[offset + left] = pixel;
      // One that is wide enough leaves a gap before the next.
      const last = Math.min(width, right - left >= 4 ? right - 1 : right);
      if (last > left + 1) pixels.fill(pixel, offset + left, offset + last);
    }
  }
}
