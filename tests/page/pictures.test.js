// What each page shows.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, test } from "node:test";

import {
  isInSight,
  Pages,
  pixelsOf,
  press,
  scrollsSideways,
  sectionsOf,
  settled,
  text,
} from "./browser.js";

const pages = new Pages();
after(() => pages.close());

async function openAll(page) {
  await page.locator("details").evaluateAll((all) => all.forEach((each) => (each.open = true)));
  await settled(page);
}

for (const [format, sections] of Object.entries({
  bigslice: "timeline busy durations resources parts",
  ducc: "suggestions timeline busy durations resources scaling",
  hccl: "timeline busy durations resources links parts",
  spark: "timeline busy durations resources parts plans scaling",
  toil: "suggestions timeline busy durations resources",
})) {
  test(`${format} has its pictures in order, and fits a narrow window`, () =>
    pages.visit(pages.make(`plugins/${format}/sample`), async (page) => {
      assert.equal(await sectionsOf(page), `verdict wall-time findings ${sections} reports`);
      assert.ok((await pixelsOf(page, "--colour-0")) > 1000);
      await openAll(page);
      await page.setViewportSize({ width: 360, height: 700 });
      await settled(page);
      assert.equal(
        await page.locator("[data-report] table").count(),
        await page.locator("[data-report]").count(),
      );
      assert.ok(!(await scrollsSideways(page)));
      for (const link of await page.locator("nav a").all()) assert.ok(await isInSight(link));
      // No table is empty, and no heading or cell is an identifier or a date in milliseconds.
      assert.equal(await page.locator("tbody:empty").count(), 0);
      const headings = await page.locator("th").allTextContents();
      assert.deepEqual(
        headings.filter((each) => /\w_\w|[a-z][A-Z]| [mn]s$/.test(each)),
        [],
      );
      const figures = await page.locator("td.number").allTextContents();
      assert.deepEqual(
        figures.filter((each) => /^1\d{12,}$|\.\d+ h$/.test(each)),
        [],
      );
    }));
}

test("a format with no start times gets the other pictures", () =>
  pages.visit(pages.make(pages.drawn("untimed")), async (page) => {
    assert.equal(await sectionsOf(page), "verdict findings durations resources reports");
    assert.match(await text(page, "#verdict"), /no start times/);
    await page.getByRole("heading", { name: "Straggling tasks in step" }).click();
    assert.match(await text(page, "#durations .chosen"), /^step/);
    assert.deepEqual(await page.locator(".square").allInnerTexts(), ["30×", "1.0×"]);
  }));

test("a plan has rows on its edges, marks the guilty operator, and hides no node", () =>
  pages.visit(pages.make("docs/examples/row_explosion-before.zstd"), async (page) => {
    await press(page, "Show in the plan");
    assert.equal(
      await page.locator(".guilty").getAttribute("data-subject"),
      "operator:node 10 of query 0",
    );
    assert.ok((await page.locator(".edge").allTextContents()).includes("1,092,000,000 rows"));
    const places = await page
      .locator(".node")
      .evaluateAll((all) => all.map((each) => each.getAttribute("transform")));
    assert.equal(new Set(places).size, places.length);
    await press(page, "Show on the timeline");
    assert.match(await text(page, ".banner"), /Rows multiply .*: 2 events/);
  }));

test("a query's answer is a table", () =>
  pages.visit(
    pages.make("query", "SELECT tasks, wall_ns FROM runs", "plugins/toil/sample"),
    async (page) => {
      assert.deepEqual(await page.locator("td").allInnerTexts(), ["21", "56.0 s"]);
    },
  ));

test("markup in any field stays text", () => {
  const input = pages.drawn("hostile", "<img src=x onerror=taken=1>");
  return pages.visit(pages.make(input, input), async (page) => {
    assert.match(await text(page, "#runs"), /<img src=x onerror=taken=1>#2/);
    await page.getByLabel("Run", { exact: true }).selectOption({ index: 1 });
    await settled(page);
    assert.equal(
      await sectionsOf(page),
      "verdict wall-time findings timeline busy durations resources links parts plans reports",
    );
    await openAll(page);
    await press(page, "Next marker");
    let shown =
      (await page.title()) +
      (await page.locator("main").textContent()) +
      (await text(page, "#panel"));
    for (const chart of await page.locator(".chart").all()) {
      await chart.press("ArrowDown");
      shown += await text(page, "#tooltip");
      await chart.press("Enter");
      shown += await page.locator("#panel").textContent();
    }
    await page.locator("#report-groups tbody td").first().click();
    shown += await text(page, "#panel");
    const fields = `run cause attribute fact setting choice warning part metric unit description resource class
      host alias link from to group label key query sql event kind reason sync column value scan join type
      source detail finding message advice evidence proof header cell`;
    for (const field of fields.split(/\s+/)) {
      assert.match(shown, new RegExp(`</script><!--<script><img [^<]*\\ufffd ${field}`), field);
    }
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("script").count(), 2);
    assert.equal(await page.evaluate(() => window.taken), undefined);
    // The names of its inputs hold commas.
    assert.equal(await page.locator(".edge").count(), 1);
  });
});

test("times at the ends of their range do not break the page", () =>
  pages.visit(pages.make(pages.drawn("extremes")), async (page) => {
    await press(page, "Next slowest");
    // Of the nine, only those that start at 0 have a possible start.
    assert.match(await text(page, ".banner"), /slowest task 1 of 3/);
  }));

test("a run too large for the page says so, and keeps the slowest and the failed", () => {
  const file = pages.make(pages.drawn("crowd 1200000"));
  assert.ok(statSync(file).size < 20e6);
  return pages.visit(file, async (page) => {
    assert.match(await text(page, "#timeline"), /100,\d{3} of 1,200,000 events are left out/);
    await press(page, "Next slowest");
    assert.match(await text(page, "#panel"), /^the slowest.*took\s+1m 00s/s);
    await press(page, "Next failed");
    assert.match(await text(page, ".banner"), /failure 1 of 120/);
    assert.match(await text(page, "#panel"), /^broken 7\s/);
    // 64 nodes that are busy for three quarters of each second.
    await press(page, "Reset");
    await page.locator("#busy canvas").hover({ position: { x: 400, y: 60 } });
    assert.match(await text(page, "#tooltip"), /busy\s+4[78]/);
  });
});

test("a group and a resource for each task, and all failed, still fit", () => {
  const file = pages.make(pages.drawn("scattered 200000"));
  assert.ok(statSync(file).size < 20e6);
  return pages.visit(file, async (page) => {
    assert.match(await text(page, "#timeline"), /least busy resources share/);
    await press(page, "Next failed");
    assert.match(await text(page, ".banner"), /failure 1 of 200,000/);
  });
});
