// The accounts of wall time of a comparison's two runs, on one scale.
import { accountBar, colourOfCause, totalTime } from "./account";
import type { Run, TimeSpent } from "./data";
import { html, section, swatch, type Child } from "./dom";
import { counted, duration } from "./format";
import { sideNames } from "./names";
import { atLeast } from "./runs_table";

/** Two profiles are compared over the same number of steps, as in the headline. */
function baseScale([base, now]: Run[]): number {
  return base.steps !== null && now.steps !== null ? now.steps / base.steps : 1;
}

function timeOf(account: TimeSpent[], cause: string): number {
  return account.find((part) => part.cause === cause)?.time ?? 0;
}

function tableRow(tag: "th" | "td", name: Child[], figures: string[]): HTMLElement {
  return html("tr", {}, [
    html(tag, { class: "text" }, name),
    ...figures.map((text) => html(tag, { class: "number" }, [text])),
  ]);
}

export function accountsSection(runs: Run[]): HTMLElement | null {
  if (runs.some(({ account }) => account.length === 0)) return null;
  const scales = [baseScale(runs), 1];
  const accounts = runs.map(({ account }, i) =>
    account.map((part) => ({ ...part, time: part.time * scales[i] })),
  );
  const growth = (cause: string): number => timeOf(accounts[1], cause) - timeOf(accounts[0], cause);
  const words = new Map(accounts.flat().map(({ cause, what }) => [cause, what]));
  // Both bars have their parts in one order, so that the eye can pair them.
  const causes = [...words.keys()].sort((a, b) => Math.abs(growth(b)) - Math.abs(growth(a)));
  const totals = accounts.map(totalTime);
  const bars = runs.map((run, i) => {
    const parts = causes.flatMap((cause) => accounts[i].filter((part) => part.cause === cause));
    const scaled = scales[i] === 1 ? "" : `, scaled to ${counted(runs[1].steps ?? 0, "step")}`;
    return html("div", { class: "side-account" }, [
      html("h3", {}, [`${sideNames[i]}${scaled}: ${atLeast(duration(totals[i]), run.isComplete)}`]),
      accountBar(run, parts, Math.max(...totals), { run: i + 1 }),
    ]);
  });
  const rows = causes.map((cause) => {
    const times = accounts.map((account) => duration(timeOf(account, cause)));
    const change = (growth(cause) > 0 ? "+" : "") + duration(growth(cause));
    return tableRow("td", [swatch(colourOfCause(cause)), words.get(cause)], [...times, change]);
  });
  const head = tableRow("th", ["cause"], ["base", "new", "change"]);
  return section("wall-time", "Where the time went", [
    ...bars,
    html("table", { class: "causes" }, [head, ...rows]),
  ]);
}
