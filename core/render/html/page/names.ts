// Shortens the names of runs, groups and resources so that they can still be told apart.
import type { Fields, Run } from "./data";
import { html } from "./dom";
import { date, shortened } from "./format";

export type Shorten = (name: string) => string;

export const sideNames = ["Base", "New"];

/** The characters that fit in the first column of a chart. */
const nameLength = 40;

/** A prefix tree of names, by word. Names differ at a fork, which is a node with several branches. */
type Branches = Map<string, Branches>;

/**
 * Splits a name into words and single other characters, and ends the list with "". A very long
 * word, such as a hash, counts as several, so that a part of it can be kept.
 */
function wordsOf(name: string): string[] {
  return [...(name.match(/[\p{L}\p{N}]{1,14}|[^]/gu) ?? []), ""];
}

function treeOf(names: string[]): Branches {
  const root: Branches = new Map();
  for (const name of names) {
    let node = root;
    for (const word of wordsOf(name)) {
      const next: Branches = node.get(word) ?? new Map<string, Branches>();
      node.set(word, next);
      node = next;
    }
  }
  return root;
}

/** Returns the indices of the words at which the name differs from others, the last one first. */
function forksOf(words: string[], root: Branches): number[] {
  const forks = [];
  let node: Branches | undefined = root;
  for (const [at, word] of words.entries()) {
    if (node && node.size > 1) forks.push(at);
    node = node?.get(word);
  }
  return forks.reverse();
}

/** Joins the words at the indices in `kept`, with "…" for each run of the others. */
function joined(words: string[], kept: Set<number>): string {
  const order = [...kept].sort((a, b) => a - b);
  const parts = order.map((at) => (at === 0 || kept.has(at - 1) ? "" : "…") + words[at]);
  return parts.join("") + (order[order.length - 1] < words.length - 2 ? "…" : "");
}

/** Keeps the words at the forks, then their neighbours up to a slash, and then a path's end. */
function aroundForks(words: string[], forks: number[], length: number): string | undefined {
  let kept = new Set<number>();
  const keepIfFits = (...added: number[]): boolean => {
    const more = new Set([...kept, ...added]);
    const fits = joined(words, more).length <= length;
    if (fits) kept = more;
    return fits;
  };
  if (!keepIfFits(forks[0])) return undefined;
  // Add one word at a time, left and right of each fork in turn. Growing only to the right would
  // turn "worker-1.example.com" into "…1.example.com", and lose what the number counts.
  const edges = forks
    .filter((fork) => keepIfFits(fork))
    .flatMap((at) => [-1, 1].map((step) => ({ at: at + step, step })));
  for (const { at, step } of edges) {
    const grows = at >= 0 && at < words.length && keepIfFits(at) && words[at] !== "/";
    if (grows) edges.push({ at: at + step, step });
  }
  const indices = [...words.keys()];
  for (const slash of indices.filter((at) => words[at] === "/").reverse()) {
    if (!keepIfFits(...indices.slice(slash))) break;
  }
  return joined(words, kept);
}

/** Returns a function that cuts any of `names` to `length`, and keeps the part that differs. */
export function shortenerOf(names: (string | null)[], length: number = nameLength): Shorten {
  let tree: Branches | undefined;
  const cut = (name: string): string => {
    tree ??= treeOf(names.filter((each) => each !== null));
    const words = wordsOf(name);
    const forks = forksOf(words, tree);
    return (forks.length > 0 && aroundForks(words, forks, length)) || shortened(name, length);
  };
  // The timeline asks for the same labels in every frame.
  const known = new Map<string, string>();
  return (name) => {
    if (name.length <= length) return name;
    const short = known.get(name) ?? cut(name);
    known.set(name, short);
    return short;
  };
}

/** Does the same for paths, but first drops the folder that they all lie in. */
export function pathShortenerOf(paths: (string | null)[]): Shorten {
  const known = paths.filter((path) => path !== null);
  let shared = new Set(known).size > 1 ? known[0] : "";
  for (const path of known) while (!path.startsWith(shared)) shared = shared.slice(0, -1);
  const folder = shared.slice(0, shared.lastIndexOf("/") + 1);
  const below = (path: string): string =>
    folder.length > 1 && path.startsWith(folder) ? `…/${path.slice(folder.length)}` : path;
  const shorten = shortenerOf(known.map(below));
  return (path) => shorten(below(path)).replace(/^…\/?…/, "…");
}

/** Makes the first cell of a chart's row: a name, with a smaller line below it. */
export function nameCell(name: string, below: string | null, shorten: Shorten): HTMLElement {
  return html("div", { class: "name", title: [name, below].filter(Boolean).join("\n") }, [
    shorten(name),
    below !== null && html("small", {}, [below]),
  ]);
}

export function groupName(row: Fields): string {
  return row.text("group") ?? "(no group)";
}

/** Returns a function that makes the first cell for any of these rows, which each name a group. */
export function groupCells(rows: Fields[]): (row: Fields) => HTMLElement {
  const shorten = shortenerOf(rows.map(groupName));
  return (row) => {
    const label = row.text("label");
    return nameCell(groupName(row), label === row.text("group") ? null : label, shorten);
  };
}

/** Returns a function that gives a run's date, and the part of its path that differs. */
export function runOrigins(runs: Run[]): (run: Run) => string {
  const shorten = pathShortenerOf(runs.map(({ label }) => label));
  return ({ start, label }) =>
    [start !== null && date(Number(start)), shorten(label)].filter(Boolean).join(" · ");
}
