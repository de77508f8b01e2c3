// The page's address, such as #run=2&at=timeline&show=finding:0. It holds all that the reader has
// chosen, so that a copied link, a reload and Back give the same view. Controls only change the
// address, and the parts of the page follow it.

/** Null removes a key. */
export type Changes = Record<string, string | number | null>;

interface Follower {
  keys: string[];
  apply: () => void;
  seen: string;
}

interface View {
  /** Builds the whole view from the address. */
  draw: () => void;
  /** Scrolls to the element that the key `at` names. */
  scrollToPlace: () => void;
}

/** Changing the history is slow, and browsers limit it, so a gesture is written once it pauses. */
const writePauseMs = 150;
/** A page in a notebook's frame has no address bar, and must leave the notebook's history alone. */
export const hasAddressBar = window.parent === window;

let address = new URLSearchParams();
let followers: Follower[] = [];
let view: View | undefined;
let lastChange = -Infinity;
let pendingWrite = 0;

export function read(key: string): string | null {
  return address.get(key);
}

/** Returns the item whose index is `text`. A link may be mistyped, so it can be anything. */
export function itemAt<T>(items: ArrayLike<T>, text: string | null): T | undefined {
  return /^\d+$/.test(text ?? "") ? items[Number(text)] : undefined;
}

/** Splits a value such as "group:stage 1.0" into its kind and the rest. */
export function readPair(key: string): [kind: string, which: string] {
  const [kind, ...rest] = (read(key) ?? "").split(":");
  return [kind, rest.join(":")];
}

function valuesOf(keys: string[]): string {
  return JSON.stringify(keys.map(read));
}

/** Calls `apply` now, and again whenever one of the keys changes, until the view is replaced. */
export function follow(keys: string[], apply: () => void): void {
  followers.push({ keys, apply, seen: valuesOf(keys) });
  apply();
}

function withChanges(before: URLSearchParams, changes: Changes): URLSearchParams {
  const after = new URLSearchParams(before);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) after.delete(key);
    else after.set(key, String(value));
  }
  return after;
}

function hashOf(parameters: URLSearchParams): string {
  return `#${parameters.toString().replaceAll("%3A", ":")}`;
}

/** Returns the address of a place in the present view, or in another run's. */
export function hashFor(changes: Changes): string {
  return hashOf(withChanges(new URLSearchParams(), { run: read("run"), ...changes }));
}

export function currentUrl(): string {
  return location.href.split("#")[0] + (String(address) === "" ? "" : hashOf(address));
}

function write(): void {
  clearTimeout(pendingWrite);
  if (hasAddressBar) history.replaceState({ scrollY }, "", currentUrl());
}

function tellFollowers(): void {
  for (const follower of followers) {
    const values = valuesOf(follower.keys);
    if (values === follower.seen) continue;
    follower.seen = values;
    follower.apply();
  }
}

function drawView(): void {
  followers = [];
  view?.draw();
}

/** Changes the address without adding a step to the history. */
export function remember(changes: Changes): void {
  address = withChanges(address, changes);
  tellFollowers();
  clearTimeout(pendingWrite);
  const isBurst = performance.now() - lastChange < writePauseMs;
  lastChange = performance.now();
  if (isBurst) pendingWrite = setTimeout(write, writePauseMs);
  else write();
}

/** Goes to another place, from which Back returns. The key `run` starts a fresh view. */
export function go(changes: Changes): void {
  write();
  const isNewView = "run" in changes;
  address = withChanges(isNewView ? new URLSearchParams() : address, changes);
  if (hasAddressBar) history.pushState(null, "", currentUrl());
  if (isNewView) drawView();
  else tellFollowers();
  view?.scrollToPlace();
}

/** Reads the file again, and comes back to the same place. */
export function reload(): void {
  write();
  location.reload();
}

/** Shows the view that the browser's address names, now and after each Back or Forward. */
export function showAddressedView(shown: View): void {
  view = shown;
  const load = (): void => {
    clearTimeout(pendingWrite);
    address = new URLSearchParams(location.hash.slice(1));
    drawView();
    const left = hasAddressBar ? (history.state as { scrollY: number } | null) : null;
    if (left) scrollTo(0, left.scrollY);
    else shown.scrollToPlace();
  };
  if (hasAddressBar) history.scrollRestoration = "manual";
  addEventListener("popstate", load);
  load();
}
