// Zooming, panning and choosing on a timeline, by wheel, mouse, touch and keyboard.
import { arrows, hideTip } from "./tooltip";
import { showAll, type Plot, type Viewport } from "./viewport";

export const zoomStep = 1.6;
/** A pointer that moves fewer pixels than this while it is down has clicked, and not dragged. */
const leastDrag = 6;

export interface Surface {
  canvas: HTMLCanvasElement;
  plot: Plot;
  hasRows: boolean;
}

/** A position within the canvas, in CSS pixels. */
export interface Point {
  x: number;
  y: number;
  isTouch: boolean;
  event: PointerEvent;
}

interface Handlers {
  /** Called after the viewport has changed. */
  onChange: () => void;
  onHover: (point: Point) => void;
  onPick: (point: Point) => void;
}

/** Returns false for the plain wheel, which scrolls the page. A touchpad's pinch sets `ctrlKey`. */
function onWheel({ plot, hasRows }: Surface, view: Viewport, event: WheelEvent): boolean {
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
  const [across, down] = [event.deltaX * pixels, event.deltaY * pixels];
  if (event.ctrlKey || event.metaKey)
    view.time.zoom(Math.exp(-down / 300), Math.max(0, event.offsetX - plot.left) / plot.width);
  else if (event.shiftKey && hasRows)
    view.rows.zoom(Math.exp(-(down || across) / 300), (event.offsetY - plot.top) / plot.height);
  else if (Math.abs(across) > Math.abs(down) && !view.time.isWhole)
    view.time.move(across / plot.width);
  else return false;
  return true;
}

/** Returns whether the key belongs to the timeline. */
export function onTimelineKey(view: Viewport, event: KeyboardEvent): boolean {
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

/** Moves the view with one pointer, or stretches it between two. */
function onDrag(
  { plot, hasRows }: Surface,
  view: Viewport,
  [from, to]: Point[],
  other?: Point,
): void {
  if (other) {
    const spread = ({ x }: Point): number => Math.max(leastDrag, Math.abs(x - other.x));
    view.time.zoom(spread(to) / spread(from), (other.x - plot.left) / plot.width);
    return;
  }
  view.time.move((from.x - to.x) / plot.width);
  if (hasRows) view.rows.move((from.y - to.y) / plot.height);
}

export function enableGestures(surface: Surface, view: Viewport, handlers: Handlers): void {
  const { canvas } = surface;
  const pointOf = (event: PointerEvent): Point => {
    const { x, y } = canvas.getBoundingClientRect();
    return {
      x: event.clientX - x,
      y: event.clientY - y,
      isTouch: event.pointerType === "touch",
      event,
    };
  };
  const wheel = (event: WheelEvent): void => {
    if (!onWheel(surface, view, event)) return;
    event.preventDefault();
    handlers.onChange();
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
  // The last position of each pointer that is down.
  const pressed = new Map<number, Point>();
  let pick: Point | undefined;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    pick = pressed.size === 1 ? pointOf(event) : undefined;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
    if (!from) {
      handlers.onHover(to);
      return;
    }
    if (pick && Math.hypot(to.x - pick.x, to.y - pick.y) < leastDrag) return;
    pick = undefined;
    pressed.set(event.pointerId, to);
    const other = [...pressed.values()].find((each) => each !== to);
    onDrag(surface, view, [from, to], other);
    handlers.onChange();
  });
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => pressed.delete(pointerId));
  canvas.addEventListener("pointerleave", hideTip);
  // The click comes after a finger has left, so a tooltip that it shows stays.
  canvas.addEventListener("click", () => {
    if (pick) handlers.onPick(pick);
  });
}
