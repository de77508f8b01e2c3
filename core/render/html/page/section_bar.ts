// The links to the view's sections. It keeps the address's key `at` in step with the scrolling.
import { follow, read, remember } from "./address";
import { link } from "./controls";
import { fill, html } from "./dom";

export const sectionBar = html("nav", { "aria-label": "Sections" });

/** The labels of the sections whose titles are too long for the bar, by id. */
const shortLabels = new Map([
  ["wall-time", "Time"],
  ["suggestions", "Settings"],
  ["settings", "Settings"],
  ["changes", "Groups"],
  ["busy", "Slots"],
  ["durations", "Durations"],
  ["resources", "Resources"],
  ["parts", "Parts"],
  ["plans", "Plans"],
]);

/** Returns where the content starts in the window, below the bar that stays at the top. */
function contentTop(): number {
  return (sectionBar.parentElement?.getBoundingClientRect().bottom ?? 0) + 8;
}

function addressedPlace(): HTMLElement | null {
  return document.getElementById(read("at") ?? "");
}

export function scrollToPlace(): void {
  const place = addressedPlace();
  scrollTo(0, place ? scrollY + place.getBoundingClientRect().top - contentTop() : 0);
  if (!place) return;
  place.querySelector(".chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  // Focus the place, so that the timeline's keys work at once and Tab continues from there.
  place.tabIndex = -1;
  place.focus({ preventScroll: true });
}

function placeInSight(): string | null {
  if (scrollY === 0) return null;
  const top = contentTop();
  // Keep the addressed place if it is at the top of the window. At the end of the page the last
  // sections cannot scroll that high, so there it is enough that the place's start is in sight.
  const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
  const start = addressedPlace()?.getBoundingClientRect().top ?? -Infinity;
  if (start >= top - 2 && start < (isAtEnd ? innerHeight : top + 2)) return read("at");
  const places = [...document.querySelectorAll("main > section, [data-report][open]")];
  const line = top + innerHeight / 5;
  const crossing = places.findLast((each) => {
    const box = each.getBoundingClientRect();
    return box.top <= line && box.bottom >= top;
  });
  return crossing?.id ?? null;
}

export function listSections(main: HTMLElement): void {
  const sections = [...main.querySelectorAll("section[aria-labelledby]")];
  const links = sections.map(({ id, firstChild }) =>
    link([shortLabels.get(id) ?? firstChild?.textContent], { at: id }),
  );
  fill(sectionBar, links);
  follow(["at"], () => {
    const current = addressedPlace()?.closest("section");
    links.forEach((each, i) => {
      each.setAttribute("aria-current", String(sections[i] === current));
    });
  });
}

addEventListener(
  "scroll",
  () => {
    remember({ at: placeInSight() });
  },
  { passive: true },
);
