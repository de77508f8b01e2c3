// Shows a report as a table that can be sorted and filtered. A click on a row opens the panel.
import { follow, itemAt, read, remember } from "./address";
import { cellText, fieldsOf, headingOf, type Clock } from "./cells";
import { foldable, Pager } from "./controls";
import { Fields, type Cell, type Table } from "./data";
import { button, html, note, onPlainClick, type Child } from "./dom";
import { count, counted } from "./format";
import { pathShortenerOf, type Shorten } from "./names";
import { describeSubjects, openPanel, withSubject, type Details } from "./panel";

export interface TableOptions {
  clock?: Clock;
  /** Describes which rows the page has, if it does not have all of them. */
  selection?: string;
  /** The names of the columns that only the panel shows. */
  hidden?: string[];
  /** Whether the cells wrap, so that every column is in sight at any width. */
  fits?: boolean;
  /** May return what to show in place of a cell's text. */
  drawCell?: (row: number, column: string, text: string) => Child;
  /** May describe a row in place of the list of its cells. */
  describe?: (row: number) => Details | undefined;
}

const collator = new Intl.Collator("en", { numeric: true });
/** The columns that hold the paths of runs. */
const pathColumn = /^(run|input|\w+_run)$/;
const longestCell = 200;

function compare(a: Cell, b: Cell, isText: boolean): number {
  if (isText) return collator.compare(String(a), String(b));
  // Large integers are strings of digits, which Number() would round.
  if (typeof a === "string" && typeof b === "string") return Number(BigInt(a) - BigInt(b));
  return Number(a) - Number(b);
}

/** Matches a phrase, but no part of a number, so that "executor 1" leaves out executor 10. */
function patternOf(phrase: string): RegExp {
  const literal = phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, " +");
  const before = /^\d/.test(phrase) ? "(?<!\\d)" : "";
  return new RegExp(before + literal + (/\d$/.test(phrase) ? "(?!\\d)" : ""), "i");
}

export class TableView {
  /** The indices of the columns to show: those that are not entirely null. */
  private columns: number[] = [];
  private searchTexts?: string[];
  private readonly shorteners = new Map<number, Shorten>();
  private readonly keys: Record<"sort" | "filter" | "rows", string>;

  constructor(
    private readonly table: Table,
    private readonly options: TableOptions = {},
  ) {
    const { name } = table;
    this.keys = { sort: `${name}.sort`, filter: `${name}.filter`, rows: `${name}.rows` };
    describeSubjects(`${name}.row`, (which) => {
      const row = itemAt(table.rows, which);
      return row && (options.describe?.(Number(which)) ?? this.describe(row));
    });
  }

  draw(): HTMLElement {
    const { table, options, keys } = this;
    const { rows, total } = table;
    const all = table.columns.flatMap(([name], at) => (options.hidden?.includes(name) ? [] : at));
    this.columns = all.filter((at) => rows.length === 0 || rows.some((row) => row[at] !== null));
    const empty = all.filter((at) => !this.columns.includes(at)).map((at) => headingOf(table, at));
    const head = html(
      "tr",
      {},
      this.columns.map((at) => this.drawHeading(at)),
    );
    const body = html("tbody");
    const pager = new Pager<number>(keys.rows, body, 50, (number) => this.drawRow(number));
    const matching = html("span", { class: "in-sight", role: "status" });
    follow([keys.sort, keys.filter], () => {
      const shown = this.sorted(this.filtered());
      const part = shown.length < rows.length ? `${count(shown.length)} of ` : "";
      matching.textContent = part + counted(rows.length, "row");
      pager.show(shown);
    });
    const frame = { class: options.fits ? "fits" : "scrolls", role: "group", tabindex: 0 };
    return html("div", { class: "table" }, [
      html("div", { class: "tools" }, [this.drawFilter(), matching]),
      note([
        rows.length < total &&
          `The page has ${count(rows.length)} of ${count(total)} rows: ${options.selection ?? "the first"}. Sorting and filtering see only these; --report=${table.name} gives all.`,
      ]),
      html("div", { ...frame, "aria-label": table.name }, [
        html("table", {}, [html("thead", {}, [head]), body]),
      ]),
      pager.more,
      note([!options.fits && empty.length > 0 && `Empty, and not shown: ${empty.join(", ")}.`]),
    ]);
  }

  private describe(row: Cell[]): Details {
    const fields = fieldsOf(new Fields(this.table, row), this.options.clock);
    return { title: `A row of ${this.table.name}`, ...fields, isWide: fields.texts.length > 0 };
  }

  private isText(column: number): boolean {
    return this.table.columns[column][1] === "text";
  }

  private drawFilter(): HTMLElement {
    const { keys } = this;
    const filter = html("input", {
      type: "search",
      placeholder: "Filter: a phrase, another phrase",
      "aria-label": `Filter ${this.table.name}`,
      value: read(keys.filter) ?? "",
    });
    filter.addEventListener("input", () => {
      remember({ [keys.rows]: null, [keys.filter]: filter.value || null });
    });
    return filter;
  }

  /** The first click sorts numbers descending and text ascending. */
  private drawHeading(column: number): HTMLElement {
    const key = this.keys.sort;
    const [name] = this.table.columns[column];
    const [ascending, descending] = [name, `-${name}`];
    const [first, second] = this.isText(column) ? [ascending, descending] : [descending, ascending];
    const sort = button([headingOf(this.table, column)], () => {
      remember({ [key]: read(key) === first ? second : first });
    });
    const className = this.isText(column) ? "text" : "number";
    const heading = html("th", { scope: "col", class: className, title: name }, [sort]);
    follow([key], () => {
      const order = read(key) === ascending ? "ascending" : "descending";
      heading.setAttribute(
        "aria-sort",
        read(key) === first || read(key) === second ? order : "none",
      );
    });
    return heading;
  }

  /** Empty cells are always last. */
  private sorted(numbers: number[]): number[] {
    const key = read(this.keys.sort);
    const { columns, rows } = this.table;
    const column = columns.findIndex(([name]) => key === name || key === `-${name}`);
    if (column < 0) return numbers;
    const direction = key === columns[column][0] ? 1 : -1;
    return numbers.sort((i, j) => {
      const [a, b] = [rows[i][column], rows[j][column]];
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      return compare(a, b, this.isText(column)) * direction;
    });
  }

  /** Returns the rows in which each phrase of the filter stands within one cell, as it is worded. */
  private filtered(): number[] {
    const { table, options } = this;
    const all = table.rows.map((_, i) => i);
    // Only a comma before a space ends a phrase, since "10,463" is one number.
    const phrases = (read(this.keys.filter) ?? "").split(/,(?:\s|$)/).map((each) => each.trim());
    const patterns = phrases.filter(Boolean).map(patternOf);
    if (patterns.length === 0) return all;
    const texts = (this.searchTexts ??= table.rows.map((row) =>
      this.columns.map((at) => cellText(table, row, at, options.clock)).join("\n"),
    ));
    return all.filter((i) => patterns.every((pattern) => pattern.test(texts[i])));
  }

  private abridged(text: string, column: number): string {
    const { columns, rows, ofPlugin } = this.table;
    if (!ofPlugin && this.isText(column) && pathColumn.test(columns[column][0])) {
      const shorten =
        this.shorteners.get(column) ??
        pathShortenerOf(rows.map((row) => row[column] as string | null));
      this.shorteners.set(column, shorten);
      return shorten(text);
    }
    const start = text.trimStart().slice(0, longestCell).split("\n")[0];
    return start.length < text.trim().length ? `${start} …` : text;
  }

  private drawRow(number: number): HTMLElement {
    const { table, options } = this;
    const row = table.rows[number];
    const cells = this.columns.map((at) => {
      const text = this.abridged(cellText(table, row, at, options.clock), at);
      const className = text.length > 48 ? "text long" : this.isText(at) ? "text" : "number";
      const cell = html("td", { class: className, "data-heading": headingOf(table, at) }, [
        options.drawCell?.(number, table.columns[at][0], text) || text,
      ]);
      if (row[at] === null) cell.classList.add("empty");
      else if (text !== row[at]) cell.title = String(row[at]).slice(0, 1000);
      return cell;
    });
    const subject = `${table.name}.row:${number}`;
    const element = withSubject(html("tr", { tabindex: 0 }, cells), subject);
    onPlainClick(element, () => {
      openPanel(subject);
    });
    return element;
  }
}

/** Returns the changes to the address that open a collapsible table and lead to it. */
export function placeOfTable(name: string): Record<string, string> {
  return { at: `report-${name}`, [`${name}.table`]: "open" };
}

export function collapsibleTable(table: Table, options: TableOptions, isOpen = false): HTMLElement {
  const summary = html("summary", {}, [
    html("strong", {}, [table.name]),
    html("span", {}, [table.title]),
    html("small", {}, [counted(table.total, "row")]),
  ]);
  const view = new TableView(table, options);
  const details = foldable(`${table.name}.table`, summary, () => [view.draw()], isOpen);
  details.id = `report-${table.name}`;
  details.dataset.report = table.name;
  // When the reader works in this table, the address points at it, even if it is low in the window.
  details.addEventListener("focusin", () => {
    remember({ at: details.id });
  });
  return details;
}
