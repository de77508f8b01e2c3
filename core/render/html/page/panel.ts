// The panel that describes a clicked task, group, operator, link or row. Unlike a tooltip it stays,
// so its text can be selected and copied. The address's key `open` says what it shows, as in
// "group:stage 1.0".
import { follow, read, readPair, remember } from "./address";
import { copyButton } from "./clipboard";
import { button, definitions, fill, html, type Child, type Line } from "./dom";

export interface Details {
  title: string;
  lines: Line[];
  /** Long texts, such as errors, which keep their line breaks. */
  texts?: [heading: string, text: string][];
  /** Shown below the texts. */
  moreLines?: Line[];
  buttons?: Child[];
  /** Shown above the lines, such as the findings on the subject. */
  cards?: HTMLElement[];
  /** Whether the panel is widened, because it mainly shows long texts such as a stack trace. */
  isWide?: boolean;
}

type Describe = (which: string) => Details | undefined;

export const panel = html("aside", { id: "panel", "aria-label": "Details", "aria-live": "polite" });
const describers = new Map<string, Describe>();

/** Says how to describe the subjects "kind:which" of the present view. */
export function describeSubjects(kind: string, describe: Describe): void {
  describers.set(kind, describe);
}

export function forgetSubjects(): void {
  describers.clear();
}

/** In a narrower window, the panel covers the lower part of the view. */
export function hasRoomForPanel(): boolean {
  return innerWidth >= 1000;
}

export function openPanel(subject: string | null): void {
  remember({ open: subject });
}

export function panelButton(label: string, subject: string): HTMLElement {
  return button([label], () => {
    openPanel(subject);
  });
}

/** Lets the panel mark the element while it describes `subject`. */
export function withSubject<T extends Element>(element: T, subject: string): T {
  element.setAttribute("data-subject", subject);
  element.classList.toggle("chosen", read("open") === subject);
  return element;
}

function plainLines(lines: Line[]): string[] {
  return lines.filter(([, value]) => value !== null).map((line) => line.join(": "));
}

function plainText({ title, lines, texts = [], moreLines = [], cards = [] }: Details): string {
  const paragraphs = [
    [title, ...plainLines(lines)],
    // Copy a card's title, cost and paragraphs, but not its buttons or folded figures.
    ...cards.map((card) =>
      [...card.querySelectorAll("h3, .stake, p")].map((each) => each.textContent),
    ),
    ...texts,
    plainLines(moreLines),
  ];
  return `${paragraphs
    .map((each) => each.join("\n"))
    .filter(Boolean)
    .join("\n\n")}\n`;
}

function contentOf(details: Details): Child[] {
  const { title, lines, texts = [], moreLines = [], buttons = [], cards = [] } = details;
  const close = button(["Close"], () => {
    openPanel(null);
  });
  return [
    html("header", {}, [
      html("h2", {}, [title]),
      copyButton("Copy", () => plainText(details)),
      close,
    ]),
    html("div", { class: "tools" }, buttons),
    ...cards,
    definitions(lines),
    ...texts.flatMap(([heading, text]) => [
      html("h3", {}, [heading]),
      html("pre", { tabindex: 0 }, [text]),
    ]),
    definitions(moreLines),
  ];
}

/** Call this after the view is built, when all its subjects are known. */
export function followOpenSubject(): void {
  follow(["open"], () => {
    const [kind, which] = readPair("open");
    const details = describers.get(kind)?.(which);
    panel.hidden = !details;
    panel.classList.toggle("is-wide", details?.isWide ?? false);
    document.body.classList.toggle("has-panel", !panel.hidden);
    fill(panel, details ? contentOf(details) : []);
    panel.scrollTop = 0;
    for (const each of document.querySelectorAll("[data-subject]"))
      each.classList.toggle("chosen", each.getAttribute("data-subject") === read("open"));
  });
}
