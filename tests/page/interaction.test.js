// Clicks, zoom, sorting, the keyboard and the themes.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { inSight, Pages, pixelsOf, press, settled, text } from "./browser.js";

const pages = new Pages();
after(() => pages.close());
const toil = pages.make("plugins/toil/sample");

test("a click on a finding shows its evidence on the timeline", () =>
  pages.visit(toil, async (page) => {
    const orange = await pixelsOf(page, "--colour-1");
    await page.getByRole("heading", { name: /Straggling \w+ in Align/ }).click();
    assert.equal(await inSight(page), "41.0 s from 5.99 s");
    assert.match(
      await page.locator(".banner").innerText(),
      /Straggling \w+ in Align: 6 events, the slowest outlined/,
    );
    // Of CallVariants, only the strip of the critical path is left.
    assert.ok((await pixelsOf(page, "--colour-1")) < orange * 0.8);
    assert.equal(await page.evaluate(() => document.activeElement.id), "timeline");
    await page.getByRole("heading", { name: /Failed \w+ in FetchReads/ }).click();
    assert.match(await page.locator(".banner").innerText(), /1 failure in FetchReads\./);
    await settled(page);
    assert.ok((await pixelsOf(page, "--failed")) > 5000);
    await press(page, "Clear");
    assert.equal(await inSight(page), "All 56.0 s");
  }));

test("the evidence of idleness is its gap, and that of a slow resource its tasks", async () => {
  await pages.visit(pages.make("plugins/spark/sample"), async (page) => {
    await press(page, "Show on the timeline");
    assert.match(await page.locator(".banner").innerText(), /: the longest gap, of 1m 03s/);
  });
  await pages.visit(pages.make("plugins/ducc/sample"), async (page) => {
    await page.getByRole("heading", { name: "Slow work items on 192.0.2.23" }).click();
    assert.match(await page.locator(".banner").innerText(), /: 30 events/);
  });
});

test("the wheel scrolls past the timeline", () =>
  pages.visit(toil, async (page) => {
    await page.locator("#timeline canvas").hover();
    for (const by of [-100, 100]) {
      const before = await page.evaluate(() => scrollY);
      await page.mouse.wheel(0, by);
      await page.waitForFunction((y) => Math.abs(scrollY - y) > 50, before);
      assert.equal(await inSight(page), "All 56.0 s");
    }
  }));

test("Ctrl with the wheel zooms, a drag pans, and hovering names the task", () =>
  pages.visit(toil, async (page) => {
    await page.getByRole("link", { name: "Timeline" }).click();
    const { x, y } = await page.locator("#timeline canvas").boundingBox();
    // The twelfth worker ran the straggler, from 27 s to 38 s.
    await page.mouse.move(x + 780, y + 46 + 11.5 * 20);
    assert.match(await text(page, "#tooltip"), /^Align.*took\s+10.7 s/s);
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -208);
    await page.keyboard.up("Control");
    await page.getByText("28.0 s from").waitFor();
    const before = await inSight(page);
    await page.mouse.down();
    await page.mouse.move(x + 1180, y + 200);
    await page.mouse.up();
    const start = (shown) => Number(/from ([\d.]+) s/.exec(shown)[1]);
    assert.equal(Math.round(start(before) - start(await inSight(page))), 11);
    assert.ok(await page.locator("#panel").isHidden());
  }));

test("the keys work after a click on a button of the timeline", () =>
  pages.visit(toil, async (page) => {
    await press(page, "Zoom in");
    await page.keyboard.press("ArrowRight");
    assert.equal(await inSight(page), "35.0 s from 17.5 s");
    await page.keyboard.press("0");
    assert.equal(await inSight(page), "All 56.0 s");
  }));

test("a tour goes back as well as on, by its buttons and its keys", () =>
  pages.visit(toil, async (page) => {
    const stop = async () => /slowest task (\d+) of 21/.exec(await text(page, ".banner"))[1];
    await press(page, "Next slowest");
    await press(page, "Next slowest");
    await press(page, "Next");
    assert.equal(await stop(), "3");
    await press(page, "Previous");
    assert.equal(await stop(), "2");
    await page.keyboard.press("p");
    assert.match(await text(page, ".banner"), /1 of 21: Align.*, which took 10.7 s/);
    await page.keyboard.press("p");
    assert.equal(await stop(), "21");
  }));

test("the critical path and a group can be singled out", () =>
  pages.visit(toil, async (page) => {
    await press(page, "CallVariants");
    assert.match(await page.locator(".banner").innerText(), /CallVariants: 6 events/);
    await press(page, "Critical path");
    assert.match(await page.locator(".banner").innerText(), /critical path: 21 events/);
  }));

test("the keyboard alone reaches a finding, the timeline and the charts", () =>
  pages.visit(toil, async (page) => {
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    for (let stop = 0; (await focused()) !== "Show on the timeline"; ++stop) {
      assert.ok(stop < 30);
      await page.keyboard.press("Tab");
    }
    for (const key of ["Enter", "0", "+"]) await page.keyboard.press(key);
    assert.equal(await inSight(page), "35.0 s from 10.5 s");
    await page.keyboard.press("ArrowRight");
    assert.equal(await inSight(page), "35.0 s from 17.5 s");
    await page.locator("#durations .chart").focus();
    for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
    assert.match(await page.locator("#tooltip").innerText(), /^CallVariants.*median\s+1.05 s/s);
    await page.keyboard.press("Enter");
    assert.equal(await text(page, "#panel h2"), "CallVariants");
    await page.keyboard.press("Escape");
    assert.ok(await page.locator("#panel").isHidden());
  }));

test("a table sorts by value and filters by text", () =>
  pages.visit(toil, async (page) => {
    const table = page.locator("[data-report=groups]");
    const names = async () => (await table.locator("td:first-child").allInnerTexts()).join(" ");
    await table.getByRole("button", { name: "median" }).click();
    assert.equal(await names(), "Align MergeCalls CallVariants FetchReads SplitReads");
    await table.getByRole("button", { name: "median" }).press("Enter");
    assert.equal(await names(), "SplitReads FetchReads CallVariants MergeCalls Align");
    await table.getByRole("searchbox").fill("READS");
    assert.equal(await names(), "SplitReads FetchReads");
    assert.equal(await table.getByRole("status").innerText(), "2 of 5 rows");
  }));

// Machado, Oliveira and Fernandes (2009), for linear RGB and a full loss of one kind of cone.
const eyes = {
  usual: [1, 0, 0, 0, 1, 0, 0, 0, 1],
  protan: [0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052],
  deutan: [0.367, 0.861, -0.228, 0.28, 0.673, 0.047, -0.012, 0.043, 0.969],
  tritan: [1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304],
};

/** The two variables that look most alike to some eyes, and how far apart they are in CIELAB. */
function closestColours([variables, matrices]) {
  const probe = document.body.appendChild(document.createElement("i"));
  const figures = (colour) => {
    probe.style.color = colour;
    return getComputedStyle(probe)
      .color.match(/-?[\d.]+(e-?\d+)?/g)
      .map(Number);
  };
  let closest = [Infinity];
  for (const [kind, matrix] of Object.entries(matrices)) {
    const seen = variables.map((name) => {
      const rgb = figures(`color(from var(${name}) srgb-linear r g b)`);
      const row = (at) =>
        Math.min(
          1,
          Math.max(
            0,
            rgb.reduce((sum, part, i) => sum + part * matrix[at + i], 0),
          ),
        );
      return figures(`lab(from color(srgb-linear ${row(0)} ${row(3)} ${row(6)}) l a b)`);
    });
    seen.forEach((a, i) => {
      seen.slice(0, i).forEach((b, j) => {
        const distance = Math.hypot(...a.map((part, k) => part - b[k]));
        if (distance < closest[0]) closest = [distance, kind, variables[i], variables[j]];
      });
    });
  }
  return closest;
}

test("the theme follows the system, keeps the reader's choice, and suits colour-blind eyes", () =>
  pages.visit(
    toil,
    async (page) => {
      const variables = [0, 1, 2, 3, 4, 5, 6]
        .map((i) => `--colour-${i}`)
        .concat("--failed", "--grey", "--panel");
      for (const background of ["rgb(15, 18, 22)", "rgb(243, 244, 246)"]) {
        assert.equal(
          await page.evaluate(() => getComputedStyle(document.body).backgroundColor),
          background,
        );
        assert.ok((await pixelsOf(page, "--failed")) > 50);
        const closest = await page.evaluate(closestColours, [variables, eyes]);
        assert.ok(closest[0] > 12, closest.join(" "));
        await press(page, "Light / dark");
      }
      await press(page, "Light / dark");
      await page.reload();
      assert.equal(await page.locator("html").getAttribute("data-theme"), "light");
    },
    { colorScheme: "dark" },
  ));
