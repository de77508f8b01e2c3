// The tooltip, which shows the details of the element under the pointer or the keyboard's focus.
import type { Fields } from "./data";
import { fill, html } from "./dom";
import { figure } from "./format";

export interface Tip {
  title: string;
  /** A line whose value is null is left out. */
  lines: [name: string, value: string | null][];
}

export function tipLine(name: string, row: Fields, column: string, unit: string): Tip["lines"][0] {
  return [name, row.cell(column) === null ? null : figure(row.cell(column), unit)];
}

export const tooltip = html("div", { id: "tooltip", role: "status", hidden: "" });
const tips = new WeakMap<Element, () => Tip>();

export function showTip({ title, lines }: Tip, x: number, y: number): void {
  const entries = lines.flatMap(([name, value]) =>
    value === null ? [] : [html("dt", {}, [name]), html("dd", {}, [value])],
  );
  fill(tooltip, [html("strong", {}, [title]), html("dl", {}, entries)]);
  tooltip.hidden = false;
  const beside = (at: number, size: number, room: number): string =>
    `${Math.max(4, at + 14 + size < room ? at + 14 : at - 14 - size)}px`;
  const { clientWidth, clientHeight } = document.documentElement;
  tooltip.style.left = beside(x, tooltip.offsetWidth, clientWidth);
  tooltip.style.top = beside(y, tooltip.offsetHeight, clientHeight);
}

export function hideTip(): void {
  tooltip.hidden = true;
}

export function withTip<T extends Element>(element: T, tip: () => Tip): T {
  element.classList.add("has-tip");
  tips.set(element, tip);
  return element;
}

/** Returns the nearest element in the direction of an arrow key. */
function neighbour(from: Element, all: Element[], [dx, dy]: number[]): Element {
  const centre = (element: Element): number[] => {
    const box = element.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  const [fromX, fromY] = centre(from);
  let best = from;
  let least = Infinity;
  for (const each of all) {
    const [x, y] = centre(each);
    const ahead = (x - fromX) * dx + (y - fromY) * dy;
    // Vertical distance dominates, so the nearest row always wins over the nearest column.
    const distance = 1000 * Math.abs(y - fromY) + Math.abs(x - fromX);
    if (ahead > 1 && distance < least) [best, least] = [each, distance];
  }
  return best;
}

export const arrows: Record<string, number[] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Makes a container for elements with tooltips. It is one tab stop, and arrow keys move within. */
export function chart(className: string, label: string): HTMLElement {
  const element = html("div", {
    class: `chart ${className}`,
    role: "application",
    "aria-label": `${label}. The arrow keys move between its parts.`,
    tabindex: 0,
  });
  const show = (part: Element | null, x: number, y: number): void => {
    const tip = part && tips.get(part);
    if (tip) showTip(tip(), x, y);
    else hideTip();
  };
  element.addEventListener("pointermove", ({ target, clientX, clientY }) => {
    show((target as Element).closest(".has-tip"), clientX, clientY);
  });
  element.addEventListener("keydown", (event) => {
    const direction = arrows[event.key];
    const all = [...element.querySelectorAll(".has-tip")];
    if (!direction || all.length === 0) return;
    event.preventDefault();
    const current = element.querySelector(".current");
    const next = current ? neighbour(current, all, direction) : all[0];
    current?.classList.remove("current");
    next.classList.add("current");
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
    const box = next.getBoundingClientRect();
    show(next, box.x + box.width / 2, box.bottom);
  });
  element.addEventListener("pointerleave", hideTip);
  element.addEventListener("blur", hideTip);
  return element;
}
