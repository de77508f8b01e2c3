// The table of runs, for several runs and for a fleet. All its columns stay in sight at any width.
import { link } from "./controls";
import type { Cell, Column, Table } from "./data";
import { html, type Child } from "./dom";
import { shortenerOf } from "./names";
import { TableView, type TableOptions } from "./tables";

export interface ListedRun {
  name: string;
  path: string;
  plugin: string;
  outcome: string;
  isComplete: boolean;
  start: Cell;
  wall: Cell;
  tasks: Cell;
  /** In a fleet, the slot time that the run lost. Otherwise its price. */
  cost: Cell;
  /** Why it failed, or else its costliest finding. */
  cause: string | null;
}

interface ListOptions extends Pick<TableOptions, "describe"> {
  total: number;
  cost: Column;
  /** Whether each run has a view of its own, in the same order. */
  hasViews: boolean;
}

export function outcomeOf({
  outcome,
  isComplete,
}: Pick<ListedRun, "outcome" | "isComplete">): string {
  if (isComplete) return outcome;
  return outcome === "unknown" ? "incomplete" : `${outcome}, incomplete`;
}

/** Marks a figure of an incomplete run, which is only a lower bound. */
export function atLeast(text: string, isComplete: boolean): string {
  return isComplete || text === "–" ? text : `≥ ${text}`;
}

export function runsTable(runs: ListedRun[], options: ListOptions): HTMLElement {
  const table: Table = {
    name: "runs",
    title: "",
    ofPlugin: false,
    columns: [
      ["name", "text", "", "job"],
      ["start_ns", "integer", "ns", "started"],
      ["run", "text", "", "path"],
      ["plugin", "text", "", "format"],
      ["outcome", "text", ""],
      ["wall_ns", "integer", "ns", "wall time"],
      ["tasks", "integer", "count"],
      options.cost,
      ["cause", "text", ""],
    ],
    rows: runs.map((run) => {
      const { name, start, path, plugin, wall, tasks, cost, cause } = run;
      return [name, start, path, plugin, outcomeOf(run), wall, tasks, cost, cause];
    }),
    total: options.total,
  };
  const shorten = shortenerOf(runs.map(({ name }) => name));
  const drawCell = (number: number, column: string, text: string): Child => {
    const { name, outcome, isComplete } = runs[number];
    if (column === "name")
      return options.hasViews ? link([shorten(name)], { run: number + 1 }) : shorten(name);
    if (column === "outcome" && (outcome === "failed" || !isComplete))
      return html("strong", { class: outcome === "failed" ? "critical" : "warning" }, [text]);
    return ["wall_ns", "tasks"].includes(column) && atLeast(text, isComplete);
  };
  const hidden = runs.every(({ plugin }) => plugin === runs[0].plugin) ? ["plugin"] : [];
  return new TableView(table, { ...options, clock: "epoch", fits: true, hidden, drawCell }).draw();
}
