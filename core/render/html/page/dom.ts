// Helpers that build DOM elements. A string only ever becomes a text node or an attribute's value,
// so text from a log cannot inject markup.
import { count } from "./format";

export type Child = Node | string | null | false | undefined;
type Attributes = Record<string, string | number>;

function filled<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  children: Child[] = [],
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, children: Child[] = []): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(element: Element, children: Child[]): void {
  element.replaceChildren();
  filled(element, {}, children);
}

export function button(
  label: Child[],
  onClick: () => void,
  attributes: Attributes = {},
): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}

export function section(id: string, title: string, children: Child[]): HTMLElement {
  return html("section", { id, "aria-labelledby": `${id}-title` }, [
    html("h2", { id: `${id}-title` }, [title]),
    ...children,
  ]);
}

export function note(sentences: (string | false | null)[]): HTMLElement | null {
  const text = sentences.filter(Boolean).join(" ");
  return text ? html("p", { class: "note" }, [text]) : null;
}

export function swatch(colour: string): HTMLElement {
  return html("span", { class: "swatch", style: `background:${colour}` });
}

/** Makes a group of radio-style buttons and chooses the first. Returns null for one option. */
export function choice<T extends { name: string }>(
  options: T[],
  onChoose: (option: T) => void,
): HTMLElement | null {
  const choose = (chosen: T): void => {
    options.forEach((option, i) => {
      buttons[i].setAttribute("aria-pressed", String(option === chosen));
    });
    onChoose(chosen);
  };
  const buttons = options.map((option) =>
    button([option.name], () => {
      choose(option);
    }),
  );
  choose(options[0]);
  return options.length > 1 ? html("div", { class: "choice", role: "group" }, buttons) : null;
}

/** Appends the `first` items to `into`, and returns a button that appends more of them. */
export function paged<T>(
  into: Element,
  items: T[],
  first: number,
  draw: (item: T, index: number) => Element,
): HTMLElement {
  let shown = 0;
  const show = (added: number): void => {
    for (const end = Math.min(shown + added, items.length); shown < end; ++shown) {
      into.append(draw(items[shown], shown));
    }
    more.textContent = `Show more (${count(items.length - shown)} left)`;
    more.hidden = shown === items.length;
  };
  const more = button(
    [],
    () => {
      show(Math.max(100, shown));
    },
    { class: "more" },
  );
  show(first);
  return more;
}

/** Calls `draw` once the element has a width, and whenever that width changes. */
export function onWidth(element: HTMLElement, draw: (width: number) => void): void {
  let width = 0;
  new ResizeObserver(() => {
    // Wait for the next frame, since drawing changes the size that is being observed.
    requestAnimationFrame(() => {
      if (element.clientWidth > 0 && element.clientWidth !== width)
        draw((width = element.clientWidth));
    });
  }).observe(element);
}

/** Scrolls to a section, and focuses its first element that matches `focused`. */
export function reveal(id: string, focused = ".chart, canvas"): void {
  const element = document.getElementById(id);
  element?.scrollIntoView({ block: "start" });
  element?.querySelector<HTMLElement>(focused)?.focus({ preventScroll: true });
}
