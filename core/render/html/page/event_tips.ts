// The timeline's tooltips, for an event or for a step of the critical path.
import { Fields, type Run, type Step, type Timeline } from "./data";
import { date, duration, figure, axisTime, resourceTitle, shortened } from "./format";
import { statuses, type Marks } from "./marks";
import type { Tip } from "./tooltip";

const maxDetails = 12;

export class EventTips {
  /** Maps a mark to its row in the `events` table. */
  private readonly rows: Map<number, number>;

  constructor(
    private readonly run: Run,
    private readonly timeline: Timeline,
    private readonly marks: Marks,
  ) {
    this.rows = new Map(run.events?.marks.map((mark, row) => [mark, row]));
  }

  when(ns: number): string {
    const step = 10 ** Math.floor(Math.log10(Math.min(1e8, Math.max(1, this.timeline.end / 1e4))));
    const since = axisTime(Math.round(ns / step) * step, step);
    if (this.run.clock !== "epoch") return since;
    return `${since} (${date(Number(this.timeline.origin) + ns)})`;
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
    const { marks, run } = this;
    const { track } = marks.laneOf(mark);
    const kind = track[3];
    const [group, label] = marks.group[mark] < 0 ? [null, null] : run.groups[marks.group[mark]];
    const number = this.rows.get(mark);
    const table = run.events?.table;
    const row = table && number !== undefined ? new Fields(table, table.rows[number]) : undefined;
    const length = row ? row.number("duration_ns") : marks.length(mark);
    const lines: Tip["lines"] = [
      ["kind", kind === "task" ? null : kind],
      ["group", row?.text("group") ?? group],
      ["label", label && shortened(label, 120)],
      ["on", row && track[0] === null ? row.text("resource") : resourceTitle(track)],
      ["start", this.when(marks.start[mark])],
      ["took", kind === "marker" ? null : length === null ? "unknown" : duration(length)],
      ["status", marks.status[mark] > 0 ? statuses[marks.status[mark]] : null],
      ["reason", shortened(row?.text("reason") ?? "", 300) || null],
    ];
    if (table && row) {
      const own = table.columns.slice(table.columns.findIndex(([name]) => name === "repeat") + 1);
      // List the time metrics first, since they say most about where the time went.
      const details = own
        .filter(([name]) => row.cell(name))
        .sort((a, b) => Number(b[2] === "ns") - Number(a[2] === "ns"));
      for (const [name, type, unit] of details.slice(0, maxDetails)) {
        const cell = row.cell(name);
        lines.push([name, type === "text" ? shortened(String(cell), 120) : figure(cell, unit)]);
      }
    }
    const name = row?.text("name") ?? "";
    return { title: name === "" ? `A ${kind}` : shortened(name, 200), lines };
  }
}
