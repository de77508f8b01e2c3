// Links, buttons and lists whose state is kept in the page's URL. See address.ts.
import { follow, go, hashFor, read, remember, type Changes } from "./address";
import { button, fill, html, type Child } from "./dom";
import { count } from "./format";

export function link(label: Child[], changes: Changes, className = ""): HTMLAnchorElement {
  const element = html("a", { href: hashFor(changes), class: className }, label);
  element.addEventListener("click", (click) => {
    // With one of these keys, the browser opens the link in a new tab or window.
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    go(changes);
  });
  return element;
}

export function goButton(label: string, changes: Changes): HTMLElement {
  return button([label], () => {
    go(changes);
  });
}

/** Makes a group of radio-style buttons, of which the first is the default. Null for one option. */
export function choice<T extends { name: string }>(
  key: string,
  options: T[],
  onChoose: (option: T) => void,
): HTMLElement | null {
  const buttons = options.map(({ name }) =>
    button([name], () => {
      remember({ [key]: name });
    }),
  );
  follow([key], () => {
    const chosen = options.find(({ name }) => name === read(key)) ?? options[0];
    options.forEach((option, i) => {
      buttons[i].setAttribute("aria-pressed", String(option === chosen));
    });
    onChoose(chosen);
  });
  return options.length > 1 ? html("div", { class: "choice", role: "group" }, buttons) : null;
}

/** Makes a part that folds away under `summary`. Its content is not drawn until it is opened. */
export function foldable(
  key: string,
  summary: HTMLElement,
  content: () => Child[],
  isOpenAtFirst = false,
): HTMLDetailsElement {
  const details = html("details", {}, [summary]);
  follow([key], () => {
    details.open = read(key) === null ? isOpenAtFirst : read(key) === "open";
    if (details.open && details.children.length === 1) details.append(html("div", {}, content()));
  });
  details.addEventListener("toggle", () => {
    const state = details.open ? "open" : "closed";
    remember({ [key]: details.open === isOpenAtFirst ? null : state });
  });
  return details;
}

/** Shows the first items of a list, and more of them on request. */
export class Pager<T> {
  readonly more: HTMLElement;
  private items: T[] = [];
  private shown = 0;

  constructor(
    private readonly key: string,
    private readonly into: Element,
    private readonly first: number,
    private readonly draw: (item: T, index: number) => Element,
  ) {
    const showMore = (): void => {
      remember({ [key]: this.shown + Math.max(100, this.shown) });
    };
    this.more = button([], showMore, { class: "more" });
    follow([key], () => {
      this.extend();
    });
  }

  show(items: T[]): this {
    fill(this.into, []);
    [this.items, this.shown] = [items, 0];
    this.extend();
    return this;
  }

  private extend(): void {
    const { items } = this;
    const wanted = Math.min(Math.max(this.first, Number(read(this.key)) || 0), items.length);
    for (; this.shown < wanted; ++this.shown)
      this.into.append(this.draw(items[this.shown], this.shown));
    this.more.textContent = `Show more (${count(items.length - this.shown)} left)`;
    this.more.hidden = this.shown === items.length;
  }
}

/** Fills `into` with the `first` items of the list `name`, and returns the button for more. */
export function paged<T>(
  name: string,
  into: Element,
  items: T[],
  first: number,
  draw: (item: T, index: number) => Element,
): HTMLElement {
  return new Pager(`${name}.rows`, into, first, draw).show(items).more;
}
