// Describes an event or a step of the critical path, for a tooltip or for the panel.
import { fieldsOf } from "./cells";
import { Fields, type Run, type Step, type Timeline } from "./data";
import type { Line } from "./dom";
import { axisTime, date, duration, resourceTitle, shortened } from "./format";
import { failed, statuses, type Marks } from "./marks";
import type { Details } from "./panel";
import type { Tip } from "./tooltip";

export class EventDetails {
  /** Maps a mark to its row in the `events` table. */
  private readonly rows: Map<number, number>;

  constructor(
    private readonly run: Run,
    private readonly timeline: Timeline,
    private readonly marks: Marks,
  ) {
    this.rows = new Map(run.events?.marks.map((mark, row) => [mark, row]));
  }

  /** Returns the time since the run's start, followed by the date if the run has dates. */
  when(ns: number): string {
    if (this.run.clock !== "epoch") return this.since(ns);
    return `${this.since(ns)} (${date(Number(this.timeline.origin) + ns)})`;
  }

  groupOf(mark: number): string | null {
    const rank = this.marks.group[mark];
    return this.rowOf(mark)?.text("group") ?? (rank < 0 ? null : this.run.groups[rank][0]);
  }

  /** Returns a phrase such as "task 15.0 in stage 31.0, which failed at 41.69 s". */
  summary(mark: number): string {
    const { marks } = this;
    const name = shortened(this.titleOf(mark), 100);
    if (marks.status[mark] === failed)
      return `${name}, which failed at ${this.since(marks.end[mark])}`;
    if (marks.laneOf(mark).height === 0) return `${name}, at ${this.since(marks.start[mark])}`;
    const took = this.lengthOf(mark);
    return took === null ? name : `${name}, which took ${duration(took)}`;
  }

  stepTip([start, length, wait, group, kind]: Step): Tip {
    return {
      title: kind === "gap" ? "A gap in the critical path" : (group ?? "(no group)"),
      lines: [
        ["on the path for", duration(length)],
        ["waiting for a slot", wait > 0 ? duration(wait) : null],
        ["start", this.when(start)],
      ],
    };
  }

  markTip(mark: number): Tip {
    const reason: Line = ["reason", this.rowOf(mark)?.text("reason") ?? null];
    const lines = [...this.basics(mark), reason].map(([name, value]): Line => [
      name,
      value && shortened(value, 200),
    ]);
    return { title: shortened(this.titleOf(mark), 200), lines };
  }

  describe(mark: number): Details {
    const basics = { title: this.titleOf(mark), lines: this.basics(mark) };
    const row = this.rowOf(mark);
    if (!row) return basics;
    // basics() already shows the standard columns, which end with `repeat`, except for `sync_id`.
    // The columns after them hold the plugin's attributes and metrics.
    const names = row.table.columns.map(([name]) => name);
    const shown = names.slice(0, names.indexOf("repeat") + 1).filter((name) => name !== "sync_id");
    const { lines, texts } = fieldsOf(row, this.run.clock, [...shown, "full_error"]);
    const error = row.text("full_error") ?? row.text("reason");
    // Most of a task's metrics tend to be 0, and would bury the others.
    const isZero = ([, value]: Line): boolean => /^0( [sB])?$/.test(value ?? "");
    const zeros = lines.filter(isZero).map(([name]) => name);
    return {
      ...basics,
      texts:
        error === null
          ? texts
          : [[this.marks.status[mark] === failed ? "error" : "reason", error], ...texts],
      moreLines: [...lines.filter((line) => !isZero(line)), ["all 0", zeros.join(", ") || null]],
    };
  }

  private since(ns: number): string {
    const step = 10 ** Math.floor(Math.log10(Math.min(1e8, Math.max(1, this.timeline.end / 1e4))));
    return axisTime(Math.round(ns / step) * step, step);
  }

  private rowOf(mark: number): Fields | undefined {
    const [table, number] = [this.run.events?.table, this.rows.get(mark)];
    return table && number !== undefined ? new Fields(table, table.rows[number]) : undefined;
  }

  private titleOf(mark: number): string {
    const name = this.rowOf(mark)?.text("name") ?? "";
    return name === "" ? `A ${this.marks.laneOf(mark).track[3]}` : name;
  }

  private lengthOf(mark: number): number | null {
    const row = this.rowOf(mark);
    return row ? row.number("duration_ns") : this.marks.length(mark);
  }

  private basics(mark: number): Line[] {
    const { marks, run } = this;
    const { track } = marks.laneOf(mark);
    const kind = track[3];
    const row = this.rowOf(mark);
    const length = this.lengthOf(mark);
    const hasEnd = kind !== "marker" && length !== null;
    return [
      ["kind", kind === "task" ? null : kind],
      ["group", this.groupOf(mark)],
      ["label", marks.group[mark] < 0 ? null : run.groups[marks.group[mark]][1]],
      ["on", row && track[0] === null ? row.text("resource") : resourceTitle(track)],
      ["start", this.when(marks.start[mark])],
      ["end", hasEnd ? this.since(marks.end[mark]) : null],
      ["took", kind === "marker" ? null : length === null ? "unknown" : duration(length)],
      ["status", marks.status[mark] > 0 ? statuses[marks.status[mark]] : null],
    ];
  }
}
