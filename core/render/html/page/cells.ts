// Words a table's headings and cells for people: `1741202911186` becomes a date, and `wall_ns`
// becomes "wall time".
import type { Cell, Fields, Run, Table } from "./data";
import type { Line } from "./dom";
import { date, figure, hasOwnUnit, inWords } from "./format";
import type { Details } from "./panel";

export type Clock = Run["clock"];

/** The columns of the host's reports whose cells are identifiers. */
const identifierColumns = new Set([
  "changes.cause",
  "errors.kind",
  "parts.part",
  "runs.finding",
  "trends.new_finding",
  "wall_time.cause",
  "waste.cause",
]);
const figureNames = new Map([
  ["wall_ns", "wall time"],
  ["total_ns", "task time"],
  ["failed", "failed tasks"],
]);
/** A longer text gets a block of its own in the panel. */
const longestLine = 300;

export function headingOf(table: Table, column: number): string {
  const [name, , unit, heading = name] = table.columns[column];
  // A plugin keeps the names of the tool that it replaces, such as "executorCPURatio".
  const words = table.ofPlugin
    ? heading
        .replace(/([a-z]|[A-Z](?=[A-Z][a-z]))([A-Z])/g, "$1 $2")
        .replace(/(?<= )[A-Z](?=[a-z])/g, (letter) => letter.toLowerCase())
    : heading;
  if (!hasOwnUnit(unit)) return words;
  return words.replace(/ hours$/, " time").replace(/ ([mnu]s|sec|mb)$/i, "");
}

/** Some tools write the line breaks of a stack trace as \n and \t, to keep it in one CSV line. */
function withLineBreaks(text: string): string {
  return /\\n(\\t| +(at|File) )/.test(text)
    ? text.replaceAll("\\n", "\n").replaceAll("\\t", "\t")
    : text;
}

function textOf(table: Table, name: string, text: string): string {
  if (table.ofPlugin) return withLineBreaks(text);
  const column = `${table.name}.${name}`;
  if (column === "run_changes.figure") return figureNames.get(text) ?? text;
  return identifierColumns.has(column) ? inWords(text) : text;
}

export function cellText(table: Table, row: Cell[], column: number, clock?: Clock): string {
  const cell = row[column];
  const [name, type, unit] = table.columns[column];
  if (cell === null) return "–";
  if (type === "text") return textOf(table, name, String(cell));
  if (unit === "ns" && clock !== undefined && clock !== "relative" && name.endsWith("start_ns"))
    return date(Number(cell));
  if (unit !== "varies") return figure(cell, unit);
  return figure(cell, String(row[table.columns.findIndex(([each]) => each === "unit")] ?? ""));
}

/** Returns the row's cells for the panel, without the empty ones and those `except` names. */
export function fieldsOf(
  { table, cells }: Fields,
  clock?: Clock,
  except: string[] = [],
): Required<Pick<Details, "lines" | "texts">> {
  const lines: Line[] = [];
  const texts: [string, string][] = [];
  table.columns.forEach(([name], at) => {
    if (cells[at] === null || except.includes(name)) return;
    const text = cellText(table, cells, at, clock);
    const isLong = text.length > longestLine || text.includes("\n");
    (isLong ? texts : lines).push([headingOf(table, at), text]);
  });
  return { lines, texts };
}
