// Draws the plans of the costliest queries as graphs.
import { follow, itemAt, read, readPair, remember, type Changes } from "./address";
import { fieldsOf } from "./cells";
import { goButton } from "./controls";
import { costliestOf, timeOf, type Costliest } from "./costliest_operator";
import { rowsOf, type Finding, type Plans, type Run } from "./data";
import { fill, html, note, section, svg, type Child } from "./dom";
import { count, counted, duration, inWords, shortened } from "./format";
import { describeSubjects, panelButton, type Details } from "./panel";
import { layOutPlan, type Node } from "./plan_layout";
import { cardsOn, type CardOf } from "./run_subjects";
import { placeOnTimeline } from "./timeline_frame";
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
      ["finding", finding ? `${finding.subject}, ${finding.stake}` : null],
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

function drawNode(
  node: Node,
  finding: Finding | undefined,
  costliest: Costliest | undefined,
): SVGElement {
  const { row } = node;
  const time = row.number("time_ns");
  const isCostliest = costliest?.nodes.includes(node) ?? false;
  const details = [
    finding && `⚠ ${inWords(finding.kind)}`,
    time !== null && duration(time),
    isCostliest && (costliest?.isFused ? "in the costliest block" : "costliest"),
    !finding && !isCostliest && (row.text("source") ?? row.text("detail")),
  ];
  const second = details.filter(Boolean).join(" · ");
  const attributes = {
    class: `node${isCostliest ? " costliest" : ""}${finding ? " guilty" : ""}`,
    transform: `translate(${corner(node).join(",")})`,
  };
  const share = costliest ? Math.min(1, timeOf(node) / costliest.time) : 0;
  const element = svg("g", attributes, [
    svg("rect", { ...box, rx: 6 }),
    share > 0 &&
      svg("path", {
        d: `M6 ${box.height - 3}h${Math.max(1, share * (box.width - 12))}`,
        class: "cost",
      }),
    svg("text", { x: 9, y: second ? 16 : 24, class: "type" }, [
      shortened(row.text("name") ?? "", 24),
    ]),
    svg("text", { x: 9, y: 30 }, [shortened(second, 29)]),
  ]);
  return withTip(element, () => tipOf(node, finding), `operator:${node.name}`);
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

/** Returns the changes to the address that lead to the operator, or null if no plan has it. */
export function placeOfOperator(plans: Plans | null, operator: string | null): Changes | null {
  const row = rowsOf(plans?.operators).find((each) => each.text("operator") === operator);
  if (!plans || !row) return null;
  const query = plans.queries.findIndex(([name]) => name === row.text("query"));
  return { at: "plans", query, open: `operator:${operator ?? ""}` };
}

function describeOperator(
  run: Run,
  { operators }: Plans,
  name: string,
  cardOf: CardOf,
): Details | undefined {
  const row = rowsOf(operators).find((each) => each.text("operator") === name);
  if (!row) return undefined;
  const fusedInto = row.text("fused_into");
  return {
    title: `${row.text("name") ?? ""} (${name})`,
    ...fieldsOf(row, run.clock, ["operator", "name"]),
    cards: [name, fusedInto].flatMap((each) =>
      each === null ? [] : cardsOn(run, "group", each, cardOf),
    ),
    buttons: [
      run.timeline &&
        row.text("stages") !== null &&
        goButton("Show on the timeline", placeOnTimeline(`group:${name}`)),
      fusedInto !== null && panelButton("What it is fused into", `operator:${fusedInto}`),
    ],
  };
}

function queryTitle([name, label, taskTime, elapsed]: Plans["queries"][0]): string {
  const parts = [
    name ?? "the plan",
    elapsed !== null && `${duration(elapsed)} elapsed`,
    `${duration(taskTime)} of task time`,
    label && shortened(label, 70),
  ];
  return parts.filter(Boolean).join(" · ");
}

function costliestSentence(costliest: Costliest | undefined): Child[] {
  if (!costliest) return ["No operator of this query has a timer."];
  const { nodes, isFused, time } = costliest;
  const names = nodes.map(({ name, row }) =>
    panelButton(row.text("name") ?? name, `operator:${name}`),
  );
  const total = `${duration(time)} over all tasks`;
  const lead = isFused
    ? `The costliest block of fused operators took ${total}, which can include neighbours that have no timer:`
    : `The costliest operator took ${total}:`;
  return [lead, ...names];
}

/** Returns the node that the reader should see first. */
function drawPlan(
  run: Run,
  nodes: Node[],
  picture: HTMLElement,
  costliest: Costliest | undefined,
): Node | undefined {
  const findingOn = ({ name, fusedInto }: Node): Finding | undefined =>
    run.findings.find(({ group }) => group === name || group === fusedInto?.name);
  const width = Math.max(...nodes.map((node) => corner(node)[0])) + box.width + margin + 30;
  const height = Math.max(...nodes.map((node) => corner(node)[1])) + box.height + margin;
  fill(picture, [
    svg("svg", { width, height }, [
      ...nodes.flatMap((node) => node.inputs.map((input) => drawEdge(input, node))),
      ...nodes.map((node) => drawNode(node, findingOn(node), costliest)),
    ]),
  ]);
  return nodes.find(findingOn) ?? costliest?.nodes[0];
}

/** Scrolls the picture to the node, unless the node is in sight already. */
function scrollToNode(picture: HTMLElement, node: Node): void {
  // The picture has no size until the view is in the document.
  requestAnimationFrame(() => {
    const { clientWidth, clientHeight, scrollLeft, scrollTop } = picture;
    const [x, y] = corner(node);
    const [right, below] = [clientWidth - box.width, clientHeight - box.height];
    const isInSight =
      x >= scrollLeft && x <= scrollLeft + right && y >= scrollTop && y <= scrollTop + below;
    if (!isInSight) picture.scrollTo(x - right / 2, y - below / 2);
  });
}

function queryView(run: Run, plans: Plans): Child[] {
  const options = plans.queries.map((query) => html("option", {}, [queryTitle(query)]));
  const chooser = html("select", { "aria-label": "Query" }, options);
  chooser.addEventListener("change", () => {
    remember({ query: chooser.selectedIndex });
  });
  const sentence = html("p", { class: "tools" });
  const picture = chart("scrolls plan", "The plan");
  let nodes: Node[] = [];
  follow(["query"], () => {
    const query = itemAt(plans.queries, read("query")) ?? plans.queries[0];
    chooser.selectedIndex = plans.queries.indexOf(query);
    nodes = layOutPlan(rowsOf(plans.operators).filter((row) => row.text("query") === query[0]));
    const costliest = costliestOf(nodes);
    fill(sentence, costliestSentence(costliest));
    const first = drawPlan(run, nodes, picture, costliest);
    if (first) scrollToNode(picture, first);
  });
  follow(["query", "open"], () => {
    const [kind, which] = readPair("open");
    const node = nodes.find(({ name, fusedInto }) => name === which || fusedInto?.name === which);
    if (kind === "operator" && node) scrollToNode(picture, node);
  });
  return [html("div", { class: "tools" }, [chooser]), sentence, picture];
}

export function plansSection(run: Run, plans: Plans, cardOf: CardOf): HTMLElement {
  const { queries, total } = plans;
  describeSubjects("operator", (name) => describeOperator(run, plans, name, cardOf));
  return section("plans", "Query plans", [
    ...(queries.length > 0 ? queryView(run, plans) : []),
    note([
      "Rows flow upwards, and a dashed line is a second use of them. The line under a name is the operator's time. Timers overlap, so the times do not add up.",
      queries.length < total &&
        `Of ${count(total)} queries, these ${count(queries.length)} have a finding or cost most, and are small enough to draw.`,
    ]),
  ]);
}
