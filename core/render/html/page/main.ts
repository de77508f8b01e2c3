// The page's entry point. It builds the frame and picks the view: #run-N in the URL shows run N.
import { followSystemTheme, toggleTheme } from "./colours";
import { comparisonSections, isComparisonTable } from "./comparison_view";
import type { Page, Run } from "./data";
import { button, fill, html, reveal, section, type Child } from "./dom";
import { fleetSections } from "./fleet_view";
import { shortened } from "./format";
import { runSections } from "./run_view";
import { runsSections } from "./runs_view";
import { TableView } from "./tables";
import { hideTip, tooltip } from "./tooltip";

const page = JSON.parse(document.getElementById("data")?.textContent ?? "") as Page;
const overviewName = page.fleet ? "Fleet" : page.comparison ? "Comparison" : "All runs";
const main = html("main", { tabindex: -1 });
const contents = html("nav", { "aria-label": "Sections" });
const chooser = html("select", { "aria-label": "Run" }, [
  html("option", {}, [overviewName]),
  ...page.runs.map(({ label }, i) =>
    html("option", {}, [(page.comparison ? ["Base: ", "New: "][i] : "") + shortened(label, 60)]),
  ),
]);

function sectionsOf(run: Run | undefined): Child[] {
  if (page.list) return [section("list", page.list.name, [new TableView(page.list).element])];
  if (page.fleet) return fleetSections(page.fleet);
  if (!run)
    return page.comparison ? comparisonSections(page.comparison, page.runs) : runsSections(page);
  if (page.comparison)
    return runSections(
      run,
      run.tables.filter((table) => !isComparisonTable(table)),
    );
  const cautions = [...run.verdict.cautions, ...(page.runs.length === 1 ? page.errors : [])];
  return runSections({ ...run, verdict: { ...run.verdict, cautions } });
}

function show(): void {
  const number = page.runs.length === 1 ? 1 : Number(/^#run-(\d+)$/.exec(location.hash)?.[1] ?? 0);
  const run = number > 0 ? page.runs.at(number - 1) : undefined;
  chooser.selectedIndex = run ? number : 0;
  document.title = `${page.list?.name ?? run?.name ?? overviewName} · analyzer`;
  hideTip();
  fill(main, sectionsOf(run));
  const links = [...main.querySelectorAll("h2")].map((heading) => {
    heading.tabIndex = -1;
    return button([heading.textContent], () => {
      reveal(heading.parentElement?.id ?? "", "h2");
    });
  });
  fill(contents, links);
  scrollTo(0, 0);
}

followSystemTheme();
chooser.addEventListener("change", () => {
  location.hash = chooser.selectedIndex > 0 ? `run-${chooser.selectedIndex}` : "";
});
addEventListener("hashchange", () => {
  show();
  // If the focused link was removed with the old view, move the focus to the new view.
  if (document.activeElement === document.body) main.focus({ preventScroll: true });
});
// In a notebook's frame, the browser would take a link such as #run-1 for a part of the notebook.
main.addEventListener("click", (click) => {
  const link = click.target instanceof Element ? click.target.closest("a") : null;
  if (!link || window.parent === window) return;
  click.preventDefault();
  location.hash = link.getAttribute("href") ?? "";
});
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") hideTip();
});
addEventListener("wheel", hideTip, { passive: true });
document.body.append(
  html("header", { class: "bar-of-page" }, [
    html("strong", {}, ["analyzer"]),
    page.runs.length > 1 && chooser,
    contents,
    button(["Light / dark"], toggleTheme),
  ]),
  main,
  tooltip,
);
show();
