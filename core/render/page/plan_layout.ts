// Lays a plan out as a tree, with its result on top and its sources below.
import { namesIn, type Fields } from "./data";

export interface Node {
  name: string;
  row: Fields;
  inputs: Node[];
  /** The operator that it was compiled into with others. */
  fusedInto?: Node;
  /** In columns and levels. */
  x: number;
  y: number;
}

/** An operator that others are only fused into is no node of its own. */
export function layOutPlan(rows: Fields[]): Node[] {
  const byName = new Map<string | null, Node>();
  for (const row of rows) {
    const name = row.text("operator") ?? "";
    byName.set(name, { name, row, inputs: [], x: NaN, y: 0 });
  }
  const consumers = new Map<Node, number>();
  const containers = new Set<Node | undefined>();
  for (const node of byName.values()) {
    const names = namesIn(node.row.text("inputs"), (name) => byName.has(name));
    node.inputs = names.flatMap((name) => byName.get(name) ?? []);
    for (const input of node.inputs) consumers.set(input, (consumers.get(input) ?? 0) + 1);
    containers.add((node.fusedInto = byName.get(node.row.text("fused_into"))));
  }
  const nodes = [...byName.values()].filter(
    (node) => !containers.has(node) || node.inputs.length > 0 || consumers.has(node),
  );
  const roots = nodes.filter((node) => !consumers.has(node));

  // A node lies below all that it feeds. The list grows while it is walked.
  const order = [...roots];
  for (const node of order) {
    for (const input of node.inputs) {
      input.y = Math.max(input.y, node.y + 1);
      consumers.set(input, (consumers.get(input) ?? 0) - 1);
      if (consumers.get(input) === 0) order.push(input);
    }
  }
  placeInColumns([...roots, ...nodes]);
  return nodes;
}

/** A chain keeps its column, and a further input takes the first that is free all the way down. */
function placeInColumns(starts: Node[]): void {
  const taken = new Set<string>();
  const waiting = starts.map((node): [Node, number, number] => [node, 0, node.y]).reverse();
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [first, leftmost, top] = next;
    const chain = new Set<Node>();
    for (
      let node: Node | undefined = first;
      node && isNaN(node.x) && !chain.has(node);
      node = node.inputs.at(0)
    ) {
      chain.add(node);
    }
    if (chain.size === 0) continue;
    const bottom = Math.max(...[...chain].map(({ y }) => y));
    const places = (x: number): string[] =>
      Array.from({ length: bottom - top + 1 }, (_, i) => `${x} ${top + i}`);
    let x = leftmost;
    while (places(x).some((place) => taken.has(place))) ++x;
    for (const place of places(x)) taken.add(place);
    // Its edge goes sideways to what it feeds, and no later node may cover that.
    for (let column = leftmost; column <= x; ++column) taken.add(`${column} ${top - 1}`);
    // The lowest branches are placed first, so that the higher ones go round them.
    for (const node of chain) {
      node.x = x;
      for (const input of node.inputs.slice(1).reverse()) waiting.push([input, x + 1, node.y + 1]);
    }
  }
}
