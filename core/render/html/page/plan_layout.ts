// Lays out a query plan as a tree, with its result on top and its sources below.
import { splitNames, type Fields } from "./data";

export interface Node {
  name: string;
  row: Fields;
  inputs: Node[];
  /** The operator that this one was compiled into, together with others. */
  fusedInto?: Node;
  /** The consumer that this node is placed under. A node may have several consumers. */
  owner?: Node;
  /** `x` is the column and `y` is the level. */
  x: number;
  y: number;
}

/** Returns the placed nodes, without the operators that only contain fused operators. */
export function layOutPlan(rows: Fields[]): Node[] {
  const byName = new Map<string | null, Node>();
  for (const row of rows) {
    const name = row.text("operator") ?? "";
    byName.set(name, { name, row, inputs: [], x: NaN, y: 0 });
  }
  const consumers = new Map<Node, number>();
  const containers = new Set<Node | undefined>();
  for (const node of byName.values()) {
    const names = splitNames(node.row.text("inputs"), (name) => byName.has(name));
    node.inputs = names.flatMap((name) => byName.get(name) ?? []);
    for (const input of node.inputs) consumers.set(input, (consumers.get(input) ?? 0) + 1);
    containers.add((node.fusedInto = byName.get(node.row.text("fused_into"))));
  }
  const nodes = [...byName.values()].filter(
    (node) => !containers.has(node) || node.inputs.length > 0 || consumers.has(node),
  );
  const roots = nodes.filter((node) => !consumers.has(node));

  // Place each node below all its consumers. `order` grows during the loop, as a topological sort.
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

/** A node's first input stays in its column. Each other input takes the next free column. */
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
    // Reserve the cells that the sideways edge to the consumer crosses, so that no node covers it.
    for (let column = leftmost; column <= x; ++column) taken.add(`${column} ${first.y - 1}`);
    // `waiting` is a stack, so the lowest branches are placed first and higher ones go around them.
    for (const node of chain) {
      taken.add(`${(node.x = x)} ${node.y}`);
      for (const input of ownInputs(node).slice(1).reverse()) waiting.push([input, x + 1]);
    }
  }
}
