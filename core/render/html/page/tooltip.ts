// The tooltip, which shows the details of the element under the pointer or the keyboard's focus.
import type { Fields } from "./data";
import { definitions, fill, html, type Line } from "./dom";
import { figure } from "./format";
import { openPanel, withSubject } from "./panel";

export interface Tip {
  title: string;
  lines: Line[];
}

export function tipLine(name: string, row: Fields, column: string, unit: string): Line {
  return [name, row.cell(column) === null ? null : figure(row.cell(column), unit)];
}

export const tooltip = html("div", { id: "tooltip", role: "status", hidden: "" });
const tips = new WeakMap<Element, () => Tip>();

export function showTip({ title, lines }: Tip, x: number, y: number): void {
  fill(tooltip, [html("strong", {}, [title]), definitions(lines)]);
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

/** With a `subject`, a click on the element opens the panel. */
export function withTip<T extends Element>(element: T, tip: () => Tip, subject?: string): T {
  element.classList.add("has-tip");
  tips.set(element, tip);
  return subject === undefined ? element : withSubject(element, subject);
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
    "aria-label": `${label}. The arrow keys move between its parts, and Enter opens one.`,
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
  // Returns whether the part has details for the panel.
  const open = (part: Element | null): boolean => {
    const subject = part?.getAttribute("data-subject");
    if (!subject) return false;
    hideTip();
    openPanel(subject);
    return true;
  };
  // A finger cannot hover, so a tap shows the tooltip of a part that has no details.
  element.addEventListener("click", ({ target, clientX, clientY }) => {
    const part = (target as Element).closest(".has-tip");
    if (!open(part)) show(part, clientX, clientY);
  });
  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter") open(element.querySelector(".current"));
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
