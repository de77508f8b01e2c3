// The heat maps of resources by group, and of links.
import { itemAt } from "./address";
import { choice, goButton } from "./controls";
import { rowsOf, type HeatCell, type HeatMap, type Link, type Links, type Run } from "./data";
import { note, section } from "./dom";
import { bytes, count, duration, figure, resourceTitle } from "./format";
import { drawGrid, ratioScale, linearScale, type Square } from "./grid";
import { groupName } from "./names";
import { describeSubjects, panelButton } from "./panel";
import { cardsOn, type CardOf } from "./run_subjects";
import { placeOnTimeline } from "./timeline_frame";
import { chart, type Tip } from "./tooltip";

interface Measure<T> {
  name: string;
  value: (of: T) => number | null;
  /** Formats a value. It is omitted for a ratio, which uses `ratioScale`. */
  text?: (value: number) => string;
}

export function blamedResources(run: Run): Set<string | null> {
  return new Set(run.findings.map(({ resource }) => resource).filter((name) => name !== null));
}

function heatParts<T>(
  [key, label]: string[],
  [rows, columns]: string[][],
  items: T[],
  measures: Measure<T>[],
  place: (item: T, index: number) => Omit<Square, "value">,
): (HTMLElement | null)[] {
  const picture = chart("wide", label);
  const chooser = choice(key, measures, ({ value, text }) => {
    const squares = items.map((item, i) => ({ ...place(item, i), value: value(item) }));
    drawGrid(picture, rows, columns, squares, text ? linearScale(squares, text) : ratioScale);
  });
  return [chooser, picture];
}

export function heatMapSection(run: Run, data: HeatMap): HTMLElement {
  const groups = rowsOf(data.groups);
  const names = groups.map(groupName);
  const blamed = blamedResources(run);
  const slowness = ([group, , , , , median]: HeatCell): number | null => {
    const usual = groups[group].number("median_ns");
    return median === null || !usual ? null : median / usual;
  };
  const measures: Measure<HeatCell>[] = [
    { name: "Against the group's median", value: slowness },
    { name: "Task time", value: (cell) => cell[4], text: duration },
    { name: "Tasks", value: (cell) => cell[2], text: (tasks) => count(Math.round(tasks)) },
  ];
  const place = (cell: HeatCell, index: number): Omit<Square, "value"> => {
    const [row, column, tasks, failed, total, median] = cell;
    const resource = data.resources[column];
    return {
      row,
      column,
      isBlamed: blamed.has(resource[0]) || blamed.has(resource[2]),
      hasFailed: failed > 0,
      subject: `square:${index}`,
      tip: () => ({
        title: `${names[row]} on ${resourceTitle(resource)}`,
        lines: [
          ["tasks", count(tasks)],
          ["failed", failed > 0 ? count(failed) : null],
          ["time", duration(total)],
          ["median", figure(median, "ns")],
          ["against the group's", figure(slowness(cell), "times")],
        ],
      }),
    };
  };
  describeSubjects("square", (which) => {
    const cell = itemAt(data.cells, which);
    if (!cell) return undefined;
    const buttons = [
      ["About the group", `group:${groups[cell[0]].text("group") ?? ""}`],
      ["About the resource", `resource:${data.resources[cell[1]][0] ?? ""}`],
    ].map(([label, subject]) => panelButton(label, subject));
    return { ...place(cell, Number(which)).tip(), buttons };
  });
  const title = "Resources by group";
  const headings = [names, data.resources.map(resourceTitle)];
  // With a single resource, the comparison with the group's median is always 1, so drop it.
  const useful = measures.slice(data.allResources > 1 ? 0 : 1);
  return section("resources", title, [
    ...heatParts(["resources", title], headings, data.cells, useful, place),
    note([
      data.cells.some((cell, i) => place(cell, i).isBlamed) && "A finding names the framed ones.",
      data.cells.some((cell) => cell[3] > 0) && "A filled corner marks failed tasks.",
      groups.length < data.groups.total &&
        `These are the ${count(groups.length)} costliest of ${count(data.groups.total)} groups.`,
      data.resources.length < data.allResources &&
        `Of ${count(data.allResources)} resources that ran them, these ${count(data.resources.length)} had failures or took longest beyond their groups' medians.`,
    ]),
  ]);
}

function speed(value: number): string {
  return `${bytes(value)}/s`;
}

function linkTip([name, , , transfers, time, moved, perSecond]: Link): Tip {
  return {
    title: name,
    lines: [
      [
        "speed",
        perSecond === null ? "unknown, as no transfer was of 1 MB or more" : speed(perSecond),
      ],
      ["moved", bytes(moved)],
      ["time", duration(time)],
      ["transfers", count(transfers)],
    ],
  };
}

export function linksSection(run: Run, data: Links, cardOf: CardOf): HTMLElement {
  const blamed = blamedResources(run);
  describeSubjects("link", (name) => {
    const link = data.rows.find(([each]) => each === name);
    const buttons = [
      run.timeline && goButton("Show on the timeline", placeOnTimeline(`resource:${name}`)),
    ];
    return link && { ...linkTip(link), cards: cardsOn(run, "resource", name, cardOf), buttons };
  });
  const measures: Measure<Link>[] = [
    { name: "Bytes", value: (link) => link[5], text: bytes },
    { name: "Time", value: (link) => link[4], text: duration },
  ];
  if (data.rows.some((link) => link[6] !== null))
    measures.unshift({ name: "Speed", value: (link) => link[6], text: speed });
  // Copies within a device are far faster, and would leave the other squares without colour.
  const between = data.rows.filter(([, from, to]) => from !== to);
  const links = between.length > 0 ? between : data.rows;
  const place = (link: Link): Omit<Square, "value"> => ({
    row: data.ends.indexOf(link[1]),
    column: data.ends.indexOf(link[2]),
    isBlamed: blamed.has(link[0]),
    subject: `link:${link[0]}`,
    tip: () => linkTip(link),
  });
  return section("links", "Links", [
    ...heatParts(["links", "Links"], [data.ends, data.ends], links, measures, place),
    note([
      "From the row to the column. Speed is that of transfers of 1 MB or more, as smaller ones measure latency.",
      links.length < data.rows.length && "Copies within one end are left out.",
      links.some(([name]) => blamed.has(name)) && "A finding names the framed ones.",
      data.rows.length < data.total &&
        `Of ${count(data.total)} links, these are between the ends that were in use longest.`,
    ]),
  ]);
}
