// Helpers that build DOM elements. A string only ever becomes a text node or an attribute's value,
// so text from a log cannot inject markup.

export type Child = Node | string | null | false | undefined;
/** A name and its value. A line whose value is null is left out. */
export type Line = [name: string, value: string | null];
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

export function definitions(lines: Line[]): HTMLElement {
  const entries = lines.flatMap(([name, value]) =>
    value === null ? [] : [html("dt", {}, [name]), html("dd", {}, [value])],
  );
  return html("dl", {}, entries);
}

export function note(sentences: (string | false | null)[]): HTMLElement | null {
  const text = sentences.filter(Boolean).join(" ");
  return text ? html("p", { class: "note" }, [text]) : null;
}

export function swatch(colour: string): HTMLElement {
  return html("span", { class: "swatch", style: `background:${colour}` });
}

/** Calls `act` on Enter, or on a click that neither selects text nor hits a control within. */
export function onPlainClick(element: HTMLElement, act: () => void): void {
  element.addEventListener("click", ({ target }) => {
    const control = (target as Element).closest("a, button, details");
    const selection = getSelection();
    const isSelecting = selection?.isCollapsed === false && element.contains(selection.anchorNode);
    if (!isSelecting && !element.contains(control)) act();
  });
  element.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target === element) act();
  });
}

const undrawn = new Set<() => void>();

/** Calls `draw` once the element has a width, and whenever that width changes. */
export function onWidth(element: HTMLElement, draw: (width: number) => void): void {
  let width = 0;
  const drawIfChanged = (): void => {
    undrawn.delete(drawIfChanged);
    if (element.clientWidth > 0 && element.clientWidth !== width)
      draw((width = element.clientWidth));
  };
  undrawn.add(drawIfChanged);
  // Wait for the next frame, since drawing changes the size that is being observed.
  new ResizeObserver(() => requestAnimationFrame(drawIfChanged)).observe(element);
}

/** Draws what waits for its width at once, so that a new view has its full height to scroll in. */
export function drawAtWidths(): void {
  for (const draw of undrawn) draw();
}
