// Draws the plans of the costliest queries as graphs.
import { rowsOf, type Finding, type Plans, type Run } from "./data";
import { fill, html, note, reveal, section, svg } from "./dom";
import { count, counted, duration, shortened } from "./format";
import { layOutPlan, type Node } from "./plan_layout";
import { chart, tipLine, withTip, type Tip } from "./tooltip";

const box = { width: 196, height: 40 };
const pitch = { x: 222, y: 68 };
const margin = 12;

function corner(node: Node): [number, number] {
  return [margin + node.x * pitch.x, margin + node.y * pitch.y];
}

function tipOf({ name, row, fusedInto }: Node, finding: Finding | undefined): Tip {
  const fusedTime = fusedInto?.row.number("time_ns") ?? null;
  return {
    title: `${row.text("name") ?? ""} (${name})`,
    lines: [
      ["finding", finding ? `${finding.kind}, ${finding.stake}` : null],
      ["source", row.text("source")],
      tipLine("rows in", row, "rows_in", "count"),
      tipLine("rows out", row, "rows_out", "count"),
      tipLine("time", row, "time_ns", "ns"),
      tipLine("data", row, "data_bytes", "bytes"),
      tipLine("files", row, "files", "count"),
      ["runs in", row.text("stages")],
      [
        "fused into",
        fusedInto
          ? (fusedInto.row.text("name") ?? "") +
            (fusedTime === null ? "" : `, ${duration(fusedTime)}`)
          : null,
      ],
      ["detail", shortened(row.text("detail") ?? "", 300) || null],
    ],
  };
}

function drawNode(node: Node, finding: Finding | undefined): SVGElement {
  const { row } = node;
  const time = row.number("time_ns");
  const details = [time === null ? null : duration(time), row.text("source") ?? row.text("detail")];
  const second = finding ? `⚠ ${finding.kind}` : details.filter(Boolean).join(" · ");
  const attributes = {
    class: finding ? "node guilty" : "node",
    transform: `translate(${corner(node).join(",")})`,
    "data-operator": node.name,
  };
  const element = svg("g", attributes, [
    svg("rect", { ...box, rx: 6 }),
    svg("text", { x: 9, y: second ? 17 : 24, class: "type" }, [
      shortened(row.text("name") ?? "", 24),
    ]),
    svg("text", { x: 9, y: 32 }, [shortened(second, 29)]),
  ]);
  return withTip(element, () => tipOf(node, finding));
}

function drawEdge(from: Node, to: Node): SVGElement {
  const [fromX, fromY] = corner(from);
  const [toX, toY] = corner(to);
  const rows = from.row.number("rows_out");
  const startX = fromX + box.width / 2;
  const middleY = toY + box.height / 2;
  if (from.owner !== to) {
    // The edge to a second consumer is dashed, and runs between the columns and then the levels.
    const route = `M${fromX} ${fromY + 10}h-8V${toY + box.height + 6}H${toX + 16}v-6`;
    return svg("g", { class: "edge" }, [svg("path", { d: route, "stroke-dasharray": "4 3" })]);
  }
  // An edge from another column enters the consumer at its side.
  const route =
    from.x === to.x ? `V${toY + box.height}` : `V${middleY + 12}q0 -12 -12 -12H${toX + box.width}`;
  return svg("g", { class: "edge" }, [
    svg("path", {
      d: `M${startX} ${fromY}${route}`,
      "stroke-width": 1 + Math.max(0, Math.log10(rows ?? 1) - 2),
    }),
    rows !== null && svg("text", { x: startX + 9, y: fromY - 9 }, [counted(rows, "row")]),
  ]);
}

export class PlansView {
  readonly section: HTMLElement;
  private readonly picture = chart("scrolls plan", "The plan");
  private readonly chooser: HTMLSelectElement;

  constructor(
    private readonly run: Run,
    private readonly data: Plans,
  ) {
    const options = data.queries.map(([name, label, time]) =>
      html("option", {}, [
        [name ?? "the plan", duration(time), label && shortened(label, 70)]
          .filter(Boolean)
          .join(" · "),
      ]),
    );
    this.chooser = html("select", { "aria-label": "Query" }, options);
    this.chooser.addEventListener("change", () => {
      this.draw();
    });
    this.section = section("plans", "Query plans", [
      options.length > 0 && html("div", { class: "tools" }, [this.chooser]),
      options.length > 0 && this.picture,
      note([
        "Rows flow upwards, and a dashed line is a second use of them. Timers overlap, so the times do not add up.",
        options.length < data.total &&
          `Of ${count(data.total)} queries, these ${count(options.length)} have a finding or cost most, and are small enough to draw.`,
      ]),
    ]);
    if (options.length > 0) this.draw();
  }

  private queryOf(operator: string | null): number {
    const row = rowsOf(this.data.operators).find((each) => each.text("operator") === operator);
    return row ? this.data.queries.findIndex(([name]) => name === row.text("query")) : -1;
  }

  has(operator: string | null): boolean {
    return this.queryOf(operator) >= 0;
  }

  show(operator: string | null): void {
    this.chooser.selectedIndex = this.queryOf(operator);
    this.draw(operator);
    reveal("plans");
  }

  /** Draws the chosen plan, and scrolls to `operator` or else to an operator with a finding. */
  private draw(operator: string | null = null): void {
    const [query] = this.data.queries[this.chooser.selectedIndex];
    const nodes = layOutPlan(
      rowsOf(this.data.operators).filter((row) => row.text("query") === query),
    );
    const findingOn = ({ name, fusedInto }: Node): Finding | undefined =>
      this.run.findings.find(({ group }) => group === name || group === fusedInto?.name);
    const width = Math.max(...nodes.map((node) => corner(node)[0])) + box.width + margin + 30;
    const height = Math.max(...nodes.map((node) => corner(node)[1])) + box.height + margin;
    fill(this.picture, [
      svg("svg", { width, height }, [
        ...nodes.flatMap((node) => node.inputs.map((input) => drawEdge(input, node))),
        ...nodes.map((node) => drawNode(node, findingOn(node))),
      ]),
    ]);
    const wanted = nodes.find(({ name }) => name === operator) ?? nodes.find(findingOn);
    const [x, y] = wanted ? corner(wanted) : [0, 0];
    requestAnimationFrame(() => {
      const { clientWidth, clientHeight } = this.picture;
      this.picture.scrollTo(x + (box.width - clientWidth) / 2, y + (box.height - clientHeight) / 2);
    });
  }
}
