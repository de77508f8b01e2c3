// One run's sections of the timeline and the busy slots. The address's key `show` says what the
// timeline highlights.
import { follow, itemAt, readPair } from "./address";
import { BusyPicture } from "./busy_picture";
import { causeSpotlight } from "./cause_spotlight";
import { goButton } from "./controls";
import type { Run, Timeline } from "./data";
import { button, html, note, section } from "./dom";
import { Marks } from "./marks";
import { describeSubjects, openPanel, panelButton, type Details } from "./panel";
import { RunTimeline, timeAxisOf } from "./run_timeline";
import {
  criticalPathSpotlight,
  findingSpotlight,
  groupSpotlight,
  resourceSpotlight,
  type Spotlight,
} from "./spotlight";
import { placeOnTimeline, TimelineFrame } from "./timeline_frame";
import { legendOf, notesOn } from "./timeline_legend";
import { Tours } from "./tours";

const tourKeys = new Map([
  ["n", 1],
  ["p", -1],
]);

export class TimelineView {
  readonly sections: HTMLElement[];
  private readonly side: RunTimeline;
  private readonly frame: TimelineFrame;
  private readonly tours: Tours;

  constructor(run: Run, timeline: Timeline) {
    const marks = new Marks(timeline);
    const time = timeAxisOf([timeline]);
    // On a phone, the lanes must fit below the buttons of a tour.
    const maxHeight = innerWidth > 640 ? 480 : 300;
    const side = (this.side = new RunTimeline(run, timeline, marks, time, {
      prefix: "",
      maxHeight,
    }));
    const busy = new BusyPicture(run, timeline, marks, time);
    const frame = (this.frame = new TimelineFrame([side], busy));
    this.tours = new Tours(side);
    const holder = html("div", {}, [side.lanes.canvas]);
    this.sections = [
      section("timeline", "Timeline", [
        frame.tools([
          side.steps.length > 0 && goButton("Critical path", placeOnTimeline("path")),
          ...this.tours.buttons(),
        ]),
        this.banner(),
        holder,
        legendOf(side, frame),
        notesOn(side),
        frame.help(),
      ]),
      section("busy", "Busy slots", [
        busy.canvas,
        note([
          `How many ${run.tasksNest ? "resources were busy" : "tasks ran"} at once.`,
          timeline.held.length > 0 && "The line is the slots that the run held.",
          timeline.busyOfRest.length > 0 &&
            "The tasks that the timeline leaves out count, in grey.",
        ]),
      ]),
    ];
    frame.start(holder, this.sections);
    this.sections[0].addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      const by = tourKeys.get(key);
      if (by && !ctrlKey && !metaKey) this.tours.step(by);
    });
    describeSubjects("event", (which) => {
      const mark = side.markNamed(which);
      return mark === undefined ? undefined : this.describe(mark);
    });
  }

  describe(mark: number): Details {
    const { details } = this.side;
    const group = details.groupOf(mark);
    const buttons = [
      goButton("Show on the timeline", placeOnTimeline(`event:${mark}`)),
      group !== null && panelButton("About its group", `group:${group}`),
    ];
    return { ...details.describe(mark), buttons };
  }

  private addressedSpotlight(): Spotlight | undefined {
    const { run, marks, steps, details } = this.side;
    const [kind, which] = readPair("show");
    const finding = itemAt(run.findings, which);
    const part = run.account.find(({ cause }) => cause === which);
    const mark = this.side.markNamed(which);
    if (kind === "finding" && finding) return findingSpotlight(run, marks, finding);
    if (kind === "cause" && part) return causeSpotlight(run, marks, part);
    if (kind === "group") return groupSpotlight(run, marks, which);
    if (kind === "resource") return resourceSpotlight(run, marks, which);
    if (kind === "path") return criticalPathSpotlight(run, marks, steps);
    if (kind === "event" && mark !== undefined)
      return { description: details.summary(mark), marks: [], outlined: [mark] };
    return this.tours.spotlight();
  }

  /** Says what is highlighted. Its buttons stay in place during a tour, so they keep the focus. */
  private banner(): HTMLElement {
    const text = html("span", { role: "status" });
    const stepButton = (label: string, key: string): HTMLElement => {
      const onClick = (): void => {
        this.tours.step(tourKeys.get(key) ?? 0);
      };
      return button([label], onClick, { title: `Key: ${key}` });
    };
    const steps = [stepButton("Previous", "p"), stepButton("Next", "n")];
    const details = button(["Details"], () => {
      openPanel(`event:${this.side.lanes.spotlight?.outlined?.[0] ?? ""}`);
    });
    const clear = button(["Clear"], () => {
      this.frame.reset();
      this.side.lanes.canvas.focus({ preventScroll: true });
    });
    const banner = html("div", { class: "banner" }, [
      text,
      html("span", { class: "actions" }, [...steps, details, clear]),
    ]);
    follow(["show"], () => {
      const spotlight = this.addressedSpotlight();
      this.side.lanes.highlight(spotlight);
      banner.hidden = !spotlight;
      text.textContent = spotlight ? `Showing ${spotlight.description}.` : "";
      for (const each of [...steps, details]) each.hidden = !this.tours.isUnderWay;
    });
    return banner;
  }
}
