// Lays a plan out as a tree, with its result on top and its sources below.
import { namesIn, type Fields } from "./data";

export interface Node {
  name: string;
  row: Fields;
  inputs: Node[];
  /** The operator that it was compiled into with others. */
  fusedInto?: Node;
  /** Of those that it feeds, the one that it is placed under. */
  owner?: Node;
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
      if (node.y + 1 > input.y) [input.y, input.owner] = [node.y + 1, node];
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
  const ownInputs = (node: Node): Node[] => node.inputs.filter(({ owner }) => owner === node);
  const waiting = starts.map((node): [Node, number] => [node, 0]).reverse();
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [first, leftmost] = next;
    if (!isNaN(first.x)) continue;
    const chain = [first];
    for (const node of chain) chain.push(...ownInputs(node).slice(0, 1));
    let x = leftmost;
    while (chain.some(({ y }) => taken.has(`${x} ${y}`))) ++x;
    // Its edge goes sideways to what it feeds, and no later node may cover that.
    for (let column = leftmost; column <= x; ++column) taken.add(`${column} ${first.y - 1}`);
    // The lowest branches are placed first, so that the higher ones go round them.
    for (const node of chain) {
      taken.add(`${(node.x = x)} ${node.y}`);
      for (const input of ownInputs(node).slice(1).reverse()) waiting.push([input, x + 1]);
    }
  }
}
