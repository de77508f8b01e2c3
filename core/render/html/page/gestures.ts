// Zooming and panning, by wheel, pointer and keyboard.
import { arrows } from "./tooltip";
import type { Plot, Viewport } from "./viewport";

export const zoomStep = 1.6;
/** Just after the page has scrolled, the wheel keeps scrolling it and does not zoom. */
const scrollPauseMs = 300;
let lastScroll = -Infinity;
addEventListener("scroll", () => (lastScroll = performance.now()), { passive: true });

export interface Surface {
  canvas: HTMLCanvasElement;
  plot: Plot;
  hasRows: boolean;
}

function onWheel({ plot, hasRows }: Surface, view: Viewport, event: WheelEvent): boolean {
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
  const [across, down] = [event.deltaX * pixels, event.deltaY * pixels];
  if (event.shiftKey && hasRows) {
    view.rows.zoom(Math.exp(-(down || across) / 300), (event.offsetY - plot.top) / plot.height);
  } else if (Math.abs(across) > Math.abs(down)) {
    view.time.move(across / plot.width);
  } else {
    const isPassing =
      performance.now() - lastScroll < scrollPauseMs || (down > 0 && view.time.isWhole);
    if (isPassing && !event.ctrlKey) return false;
    view.time.zoom(Math.exp(-down / 300), Math.max(0, event.offsetX - plot.left) / plot.width);
  }
  return true;
}

function onKey(view: Viewport, event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  const [across, down] = arrows[event.key] ?? [0, 0];
  if (across !== 0) view.time.move(across / 5);
  else if (down !== 0 && event.shiftKey) view.rows.zoom(zoomStep ** -down);
  else if (down !== 0 && !view.rows.isWhole) view.rows.move(down / 5);
  else if (event.key === "+" || event.key === "=") view.time.zoom(zoomStep);
  else if (event.key === "-") view.time.zoom(1 / zoomStep);
  else if (event.key === "0") showAll(view);
  else return false;
  return true;
}

export function showAll(view: Viewport): void {
  view.time.show(0, view.time.whole);
  view.rows.show(0, view.rows.whole);
}

/** Makes a canvas zoom and pan `view`. `onHover` receives pointer events except during a drag. */
export function enableGestures(
  surface: Surface,
  view: Viewport,
  onChange: () => void,
  onHover: (event: PointerEvent) => void,
): void {
  const { canvas } = surface;
  const take = (event: Event, isUsed: boolean): void => {
    if (!isUsed) return;
    event.preventDefault();
    onChange();
  };
  canvas.addEventListener(
    "wheel",
    (event) => {
      take(event, onWheel(surface, view, event));
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", (event) => {
    take(event, onKey(view, event));
  });
  let lastDrag: PointerEvent | undefined;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    onHover((lastDrag = event));
  });
  canvas.addEventListener("lostpointercapture", () => (lastDrag = undefined));
  canvas.addEventListener("pointermove", (event) => {
    if (!lastDrag) {
      onHover(event);
      return;
    }
    view.time.move((lastDrag.clientX - event.clientX) / surface.plot.width);
    if (surface.hasRows) view.rows.move((lastDrag.clientY - event.clientY) / surface.plot.height);
    lastDrag = event;
    onChange();
  });
}
