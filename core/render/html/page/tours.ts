// The tours that step through the slowest tasks, the failures and the markers, in both directions.
// The address names the present stop, as in show=failed:3.
import { go, itemAt, readPair, remember } from "./address";
import { button } from "./dom";
import { count } from "./format";
import { failed } from "./marks";
import { hasRoomForPanel } from "./panel";
import type { RunTimeline } from "./run_timeline";
import type { Spotlight } from "./spotlight";
import { placeOnTimeline } from "./timeline_frame";

interface Tour {
  /** Its name in the address and on its button. */
  name: string;
  noun: string;
  exists: boolean;
  find: () => number[];
  /** The marks that `find` returned, once it was called. */
  stops?: number[];
}

const mostSlowTasks = 100;

export class Tours {
  private readonly tours: Tour[];

  constructor(private readonly side: RunTimeline) {
    const { marks, timeline } = side;
    const hasKind = (kind: string): boolean => timeline.tracks.some((track) => track[3] === kind);
    const ofKind = (kind: string): number[] => marks.where((_, lane) => lane.track[3] === kind);
    // A task fails when it ends, and the first failure is often the cause of the others.
    const byEnd = (a: number, b: number): number => marks.end[a] - marks.end[b];
    const all: Tour[] = [
      {
        name: "slowest",
        noun: "slowest task",
        exists: hasKind("task"),
        find: () => marks.longest(ofKind("task"), mostSlowTasks),
      },
      {
        name: "failed",
        noun: "failure",
        exists: marks.status.includes(failed),
        find: () => marks.where((mark) => marks.status[mark] === failed).sort(byEnd),
      },
      {
        name: "marker",
        noun: "marker",
        exists: hasKind("marker"),
        find: () => ofKind("marker").sort(byEnd),
      },
    ];
    this.tours = all.filter(({ exists }) => exists);
  }

  get isUnderWay(): boolean {
    return this.current() !== undefined;
  }

  buttons(): HTMLElement[] {
    return this.tours.map((tour) =>
      button([`Next ${tour.name}`], () => {
        if (this.current()?.tour === tour) this.step(1);
        else this.visit(tour, 0, go);
      }),
    );
  }

  /** Goes `by` stops forward or back in the present tour, which wraps round at its ends. */
  step(by: number): void {
    const current = this.current();
    if (!current) return;
    const { length } = this.stopsOf(current.tour);
    this.visit(current.tour, (current.at + by + length) % length, remember);
  }

  spotlight(): Spotlight | undefined {
    const current = this.current();
    if (!current) return undefined;
    const { tour, at } = current;
    const stops = this.stopsOf(tour);
    const which = `${tour.noun} ${count(at + 1)} of ${count(stops.length)}`;
    const description = `${which}: ${this.side.details.summary(stops[at])}`;
    return { description, marks: [], outlined: [stops[at]] };
  }

  private stopsOf(tour: Tour): number[] {
    return (tour.stops ??= tour.find());
  }

  /** Stops count from 1 in the address. */
  private current(): { tour: Tour; at: number } | undefined {
    const [name, number] = readPair("show");
    const tour = this.tours.find((each) => each.name === name);
    const at = Number(number) - 1;
    return tour && itemAt(this.stopsOf(tour), String(at)) !== undefined ? { tour, at } : undefined;
  }

  private visit(tour: Tour, at: number, change: typeof go): void {
    const open = hasRoomForPanel() ? `event:${this.stopsOf(tour)[at]}` : null;
    change({ ...placeOnTimeline(`${tour.name}:${at + 1}`), open });
  }
}
