// Finds the operator of a plan that took the most time.
import type { Node } from "./plan_layout";

export interface Costliest {
  nodes: Node[];
  /** Whether the time is that of a block of operators that were compiled together. */
  isFused: boolean;
  time: number;
}

export function timeOf(node: Node | undefined): number {
  return node?.row.number("time_ns") ?? 0;
}

function longest(nodes: (Node | undefined)[]): Node | undefined {
  return nodes.reduce((most, node) => (timeOf(node) > timeOf(most) ? node : most), undefined);
}

/**
 * The timer of fused operators covers them all, and often their inputs too. So a single operator
 * is the answer if its own timer accounts for at least half of that time.
 */
export function costliestOf(nodes: Node[]): Costliest | undefined {
  const single = longest(nodes);
  const fused = longest(nodes.map(({ fusedInto }) => fusedInto));
  if (single && timeOf(single) >= timeOf(fused) / 2)
    return { nodes: [single], isFused: false, time: timeOf(single) };
  return (
    fused && {
      nodes: nodes.filter(({ fusedInto }) => fusedInto === fused),
      isFused: true,
      time: timeOf(fused),
    }
  );
}
