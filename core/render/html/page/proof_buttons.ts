// The buttons that lead from a finding to its proof.
import type { Changes } from "./address";
import { goButton } from "./controls";
import { reportOf, rowsOf, type Run } from "./data";
import { panelButton } from "./panel";
import { placeOfOperator } from "./plans";
import { errorsOf } from "./run_subjects";
import { placeOfTable } from "./tables";
import { placeOnTimeline } from "./timeline_frame";

/** In a comparison, `view` names the finding's run, which each button must open first. */
export function proofButtons(run: Run, number: number, view?: Changes): HTMLElement[] {
  const finding = run.findings[number];
  const { kind, group, resource } = finding;
  const groupAt = rowsOf(run.distributions?.groups).findIndex((row) => row.text("group") === group);
  const isLink = run.links?.rows.some(([name]) => name === resource) ?? false;
  const isInHeatMap = run.heatMap?.resources.some(([name]) => name === resource) ?? false;
  const places: [label: string, place: Changes | false | null][] = [
    ["Show on the timeline", run.timeline && placeOnTimeline(`finding:${number}`)],
    [
      "Show the reasons",
      kind === "failures" && !!reportOf(run, "failures") && placeOfTable("failures"),
    ],
    ["Show in the plan", placeOfOperator(run.plans, group)],
    ["Show the link", isLink && { at: "links", open: `link:${resource ?? ""}` }],
    [
      "Show the resource",
      !run.timeline && isInHeatMap && { at: "resources", open: `resource:${resource ?? ""}` },
    ],
    [
      "Show its durations",
      !run.timeline &&
        group !== null &&
        groupAt >= 0 && { at: "durations", "durations.rows": groupAt + 1, open: `group:${group}` },
    ],
  ];
  const buttons = places.flatMap(([label, place]) =>
    place ? goButton(label, { ...view, ...place }) : [],
  );
  if (errorsOf(run, finding).length === 0) return buttons;
  const [label, open] = ["Read the error", `error:${number}`];
  return [...buttons, view ? goButton(label, { ...view, open }) : panelButton(label, open)];
}
