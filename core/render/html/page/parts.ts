// Stacked bars that show how the time of each resource or group divides into parts.
import { colourOf } from "./colours";
import { choice, paged } from "./controls";
import { rowsOf, type Fields, type Parts, type Run } from "./data";
import { fill, html, note, section, swatch } from "./dom";
import { count, duration, percent } from "./format";
import { blamedResources } from "./heat_maps";
import { nameCell, shortenerOf } from "./names";
import { chart, withTip } from "./tooltip";

function timeOf(row: Fields): number {
  return row.number("time_ns") ?? 0;
}

function partName(part: string): string {
  return part.replace(/_time$/, "").replaceAll("_", " ");
}

function grouped(rows: Fields[], column: string): [string, Fields[], number][] {
  const byName = new Map<string, Fields[]>();
  for (const row of rows) {
    const name = row.text(column) ?? "the run";
    if (!byName.get(name)?.push(row)) byName.set(name, [row]);
  }
  return [...byName].map(([name, own]) => [
    name,
    own,
    own.reduce((sum, row) => sum + timeOf(row), 0),
  ]);
}

function drawBars(
  into: HTMLElement,
  rows: Fields[],
  total: number,
  blamed: Set<string | null>,
): void {
  const parts = grouped(rows, "part")
    .sort((a, b) => Number(a[0] === "other") - Number(b[0] === "other") || b[2] - a[2])
    .map(([name]) => name);
  const colour = (part: string): string => colourOf(part === "other" ? -1 : parts.indexOf(part));
  const owners = grouped(rows, "name").sort(
    ([a], [b]) => Number(blamed.has(b)) - Number(blamed.has(a)),
  );
  const longest = Math.max(...owners.map(([, , time]) => time));
  const picture = chart("rows", "Parts of time");
  const shorten = shortenerOf(owners.map(([name]) => name));
  const more = paged("owners", picture, owners, 16, ([name, own, time]) => {
    const order = (row: Fields): number => parts.indexOf(row.text("part") ?? "");
    const pieces = own
      .sort((a, b) => order(a) - order(b))
      .map((row) => {
        const part = row.text("part") ?? "";
        const style = `width:${(100 * timeOf(row)) / longest}%;background:${colour(part)}`;
        return withTip(html("div", { style }), () => ({
          title: `${name}: ${partName(part)}`,
          lines: [
            ["time", duration(timeOf(row))],
            ["share", percent(row.number("share") ?? 0)],
          ],
        }));
      });
    return html("div", { class: "row" }, [
      nameCell(name, blamed.has(name) ? "⚠ has a finding" : null, shorten),
      html("div", { class: "bar" }, pieces),
      html("div", { class: "figure" }, [duration(time)]),
    ]);
  });
  const legend = parts.map((part) => html("span", {}, [swatch(colour(part)), partName(part)]));
  fill(into, [
    picture,
    more,
    html("div", { class: "legend" }, legend),
    note([
      owners.length < total &&
        `These are the ${count(owners.length)} costliest of ${count(total)}.`,
    ]),
  ]);
}

export function partsSection(run: Run, data: Parts): HTMLElement {
  const rows = rowsOf(data.table);
  const scopes = ["resource", "group", "run"];
  const hasOwners = data.totals.some(([scope]) => scope !== "run");
  const options = data.totals
    .filter(([scope]) => scope !== "run" || !hasOwners)
    .sort((a, b) => scopes.indexOf(a[0]) - scopes.indexOf(b[0]))
    .map(([scope, kind, total]) => ({
      name: `${kind || "run"} time by ${scope}`,
      rows: rows.filter((row) => row.text("scope") === scope && (row.text("kind") ?? "") === kind),
      total,
    }));
  const holder = html("div");
  const chooser = choice("parts", options, (option) => {
    drawBars(holder, option.rows, option.total, blamedResources(run));
  });
  return section("parts", "Parts of time", [chooser, holder]);
}
