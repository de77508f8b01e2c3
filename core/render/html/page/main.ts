// The page's entry point. It builds the frame, and draws the view that the address names.
import { currentUrl, go, hasAddressBar, itemAt, read, reload, showAddressedView } from "./address";
import { copyButton } from "./clipboard";
import { comparisonSections, isComparisonTable } from "./comparison_view";
import { readPage, type Run } from "./data";
import { button, drawAtWidths, fill, html, section, type Child } from "./dom";
import { fleetSections } from "./fleet_view";
import { runOrigins, shortenerOf, sideNames } from "./names";
import { followOpenSubject, forgetSubjects, openPanel, panel } from "./panel";
import { runSections } from "./run_view";
import { runsSections } from "./runs_view";
import { listSections, scrollToPlace, sectionBar } from "./section_bar";
import { TableView } from "./tables";
import { startTheme, toggleTheme } from "./theme";
import { hideTip, tooltip } from "./tooltip";

const page = readPage(document.getElementById("data")?.textContent ?? "");
const reloadMs = 10_000;
const overviewName = page.fleet ? "Fleet" : page.comparison ? "Comparison" : "All runs";
const main = html("main", { tabindex: -1 });
const chooser = runChooser();

function runChooser(): HTMLSelectElement {
  const originOf = runOrigins(page.runs);
  const shorten = shortenerOf(page.runs.map(({ name }) => name));
  const options = page.runs.map((run, i) => {
    const side = page.comparison ? `${sideNames[i]}: ` : "";
    return html("option", {}, [`${side}${shorten(run.name)} · ${originOf(run)}`]);
  });
  const element = html("select", { "aria-label": "Run" }, [
    html("option", {}, [overviewName]),
    ...options,
  ]);
  element.addEventListener("change", () => {
    go({ run: element.selectedIndex > 0 ? element.selectedIndex : null });
  });
  return element;
}

function sectionsOf(run: Run | undefined): Child[] {
  if (page.list) return [section("list", page.list.name, [new TableView(page.list).draw()])];
  if (page.fleet) return fleetSections(page.fleet);
  if (!run)
    return page.comparison ? comparisonSections(page.comparison, page.runs) : runsSections(page);
  return runSections({
    ...run,
    verdict: { ...run.verdict, cautions: [...run.verdict.cautions, ...page.errors] },
    tables: run.tables.filter((table) => !page.comparison || !isComparisonTable(table)),
  });
}

function draw(): void {
  // Runs count from 1 in the address.
  const run =
    page.runs.length === 1 ? page.runs[0] : itemAt([undefined, ...page.runs], read("run"));
  chooser.selectedIndex = run ? page.runs.indexOf(run) + 1 : 0;
  document.title = `${page.list?.name ?? run?.name ?? overviewName} · analyzer`;
  const hadFocus = main.contains(document.activeElement);
  hideTip();
  forgetSubjects();
  fill(main, sectionsOf(run));
  listSections(main);
  followOpenSubject();
  drawAtWidths();
  // The element that had the focus was removed with the old view, so give it to the new view.
  if (hadFocus) main.focus({ preventScroll: true });
}

addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  hideTip();
  openPanel(null);
});
addEventListener("wheel", hideTip, { passive: true });
document.body.append(
  html("header", { class: "bar-of-page" }, [
    html("strong", {}, ["analyzer"]),
    page.runs.length > 1 && chooser,
    sectionBar,
    html("span", { class: "actions" }, [
      hasAddressBar && copyButton("Copy link", currentUrl),
      button(["Light / dark"], toggleTheme),
    ]),
  ]),
  main,
  panel,
  tooltip,
);
// A refresh by a meta element would not reload a page whose address has a part after "#".
if (page.reloads) setTimeout(reload, reloadMs);
startTheme();
showAddressedView({ draw, scrollToPlace });
