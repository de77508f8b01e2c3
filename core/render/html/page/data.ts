// The types of the JSON that is embedded in the page, and helpers to read it. Times are in ns.

/** An integer beyond 2^53 is a string of digits. */
export type Cell = string | number | boolean | null;
export type Column = [name: string, type: string, unit: string, heading?: string];

export interface Table {
  name: string;
  title: string;
  ofPlugin: boolean;
  columns: Column[];
  rows: Cell[][];
  /** The number of rows, including those that were left out of the page. */
  total: number;
}

export interface Verdict {
  headline: string;
  tone: "good" | "info" | "warning" | "critical";
  sentences: string[];
  cautions: string[];
}

export interface Finding {
  kind: string;
  severity: string;
  /** Set only in a comparison. */
  change: string | null;
  subject: string;
  stake: string;
  group: string | null;
  resource: string | null;
  message: string;
  advice: string | null;
  /** The wall time that it cost, if that is known. */
  cost: number | null;
  evidence: Fact[];
  /** The cause in the account of wall time that it explains. */
  explains: string | null;
}

export type Fact = [name: string, value: Cell];
export type Resource = [name: string | null, label: string | null, parent: string | null];
export type Track = [...Resource, kind: string, lanes: number];
export type Step = [
  start: number,
  length: number,
  wait: number,
  group: string | null,
  kind: string,
];

export interface Timeline {
  /** The start, on the run's clock. All other times are relative to it. */
  origin: number | string;
  end: number;
  /** The unit of the times in `marks`. */
  tick: number;
  aligned: boolean;
  /** Whether any resource has more lanes of tasks than it has slots. */
  overlaps: boolean;
  drawn: number;
  placed: number;
  /** Counts of the events that have no start time, and so cannot be drawn. */
  unplaced: [kind: string, events: number, failed: number][];
  tracks: Track[];
  marks: string;
  /** How many of the tasks that are not drawn ran at once, in equal intervals of the run. */
  busyOfRest: number[];
  held: [time: number, slots: number][];
  path: { steps: Step[]; total: number } | null;
}

export interface Distributions {
  low: number;
  high: number;
  /** The number of bins from `low` to `high`, on a logarithmic scale. */
  bins: number;
  groups: Table;
  histograms: [bin: number, tasks: number][][];
}

export type HeatCell = [
  group: number,
  resource: number,
  tasks: number,
  failed: number,
  total: number,
  median: number | null,
];

export interface HeatMap {
  groups: Table;
  resources: Resource[];
  allResources: number;
  cells: HeatCell[];
}

export type Link = [
  name: string,
  from: string,
  to: string,
  transfers: number,
  time: number,
  bytes: number,
  bytesPerSecond: number | null,
];

export interface Links {
  ends: string[];
  rows: Link[];
  total: number;
}

export interface Parts {
  table: Table;
  totals: [scope: string, kind: string, names: number][];
}

export interface Plans {
  queries: [name: string | null, label: string | null, taskTime: number, elapsed: number | null][];
  total: number;
  operators: Table;
}

/** One cause in the account of wall time. */
export interface TimeSpent {
  /** Its name in the report `wall_time`. */
  cause: string;
  /** The same in the words of the run's own system. */
  what: string;
  time: number;
  share: number;
  details: string;
}

interface RunSummary {
  label: string;
  name: string;
  plugin: string;
  clock: "epoch" | "relative" | "per_resource";
  outcome: "succeeded" | "failed" | "unknown";
  isComplete: boolean;
  /** Null unless the run has dates. */
  start: Cell;
  wall: Cell;
  tasks: Cell;
  price: Cell;
  /** The number of steps that the profile of a training job recorded. */
  steps: number | null;
  verdict: Verdict;
  /** Longest first. */
  account: TimeSpent[];
  findings: Finding[];
}

/** What a page of very many runs has for only some of them. */
interface RunDetails {
  tasksNest: boolean;
  isSliced: boolean;
  /** The whole error that ended the run, or an empty text. */
  error: string;
  /** What `analyzer tune` writes for the run, or an empty text. Null if it is too long. */
  settingsFile: string | null;
  /** Costliest first. */
  groups: [name: string, label: string | null][];
  timeline: Timeline | null;
  distributions: Distributions | null;
  heatMap: HeatMap | null;
  links: Links | null;
  parts: Parts | null;
  plans: Plans | null;
  /** A null entry marks the position of the `events` table. */
  tables: (Table | null)[];
  /** The names of the reports that have no rows. */
  emptyTables: string[];
  /** `marks` holds the index of each row's mark on the timeline, or -1 if it is not drawn. */
  events: { table: Table; marks: number[] } | null;
}

export type Run = RunSummary & RunDetails & { hasDetails: boolean };

export interface Comparison {
  verdict: Verdict;
  findings: Finding[];
}

/** The wall times of a job that got slower, oldest first. Very many runs are sampled evenly. */
export interface WallTimes {
  plugin: string;
  job: string;
  points: [wall: number, start: Cell, run: string][];
  firstSlow: number;
}

export interface Fleet {
  verdict: Verdict;
  tables: Table[];
  /** For each table, the text to show if it has no rows. */
  ifEmpty: string[];
  wallTimes: WallTimes[];
}

export interface Page {
  /** In a comparison, the base and then the new run. */
  runs: Run[];
  /** Whether --watch will replace the file with a newer one. */
  reloads: boolean;
  /** The number of runs, including those that were left out of the page. */
  allRuns: number;
  /** The verdict on several runs together. */
  verdict: Verdict | null;
  /** The inputs that could not be read, if there is only one run's verdict to show them in. */
  errors: string[];
  comparison: Comparison | null;
  /** A table that belongs to no run. */
  list: Table | null;
  fleet: Fleet | null;
}

const noDetails: RunDetails = {
  tasksNest: false,
  isSliced: false,
  error: "",
  settingsFile: "",
  groups: [],
  timeline: null,
  distributions: null,
  heatMap: null,
  links: null,
  parts: null,
  plans: null,
  tables: [],
  emptyTables: [],
  events: null,
};

export function readPage(json: string): Page {
  const page = JSON.parse(json) as Omit<Page, "runs"> & { runs: RunSummary[] };
  const runs = page.runs.map((run) => ({ ...noDetails, ...run, hasDetails: "tables" in run }));
  return { ...page, runs };
}

/** One row of a table, with access by column name. A missing column reads as null. */
export class Fields {
  constructor(
    readonly table: Table,
    readonly cells: Cell[],
  ) {}

  cell(column: string): Cell {
    return this.cells[this.table.columns.findIndex(([name]) => name === column)] ?? null;
  }

  number(column: string): number | null {
    const cell = this.cell(column);
    return cell === null ? null : Number(cell);
  }

  text(column: string): string | null {
    const cell = this.cell(column);
    return cell === null ? null : String(cell);
  }
}

export function rowsOf(table: Table | undefined): Fields[] {
  return table ? table.rows.map((cells) => new Fields(table, cells)) : [];
}

export function reportOf(run: Run, name: string): Table | undefined {
  return run.tables.find((table) => table?.name === name && !table.ofPlugin) ?? undefined;
}

/** Splits a comma-separated list of known names, which may themselves contain commas. */
export function splitNames(joined: string | null, isKnown: (name: string) => boolean): string[] {
  const parts = joined?.split(", ") ?? [];
  const names = [];
  for (let start = 0; start < parts.length; ++start) {
    for (let end = start; end < parts.length; ++end) {
      const name = parts.slice(start, end + 1).join(", ");
      if (!isKnown(name)) continue;
      names.push(name);
      start = end;
      break;
    }
  }
  return names;
}
