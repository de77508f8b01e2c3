// The pages of several runs, of a comparison and of a fleet.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, statSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";

import {
  inSight,
  isInSight,
  Pages,
  phone,
  pixelsOf,
  press,
  scrollsSideways,
  sectionsOf,
  settled,
  source,
  text,
} from "./browser.js";

const pages = new Pages();
after(() => pages.close());

function copyOf(example, path) {
  const file = join(pages.folder, path);
  mkdirSync(dirname(file), { recursive: true });
  cpSync(join(source, example), file);
  return file;
}

async function assertAllInSight(page, table) {
  const row = page.locator(`${table} tbody tr`).first();
  await row.scrollIntoViewIfNeeded();
  for (const cell of await row.locator("td:not(.empty)").all()) assert.ok(await isInSight(cell));
}

test("several runs have an overview, and a view each", () =>
  pages.visit(pages.make("plugins/toil/sample", "plugins/ducc/sample"), async (page) => {
    assert.equal(await sectionsOf(page), "verdict wall-times runs");
    assert.match(await text(page, "h1"), /2 runs, 1 failed, 1 more with findings/);
    await page.locator("#runs a").last().click();
    assert.match(await text(page, "h1"), /Failed after 4m 44s/);
  }));

test("incomplete runs say so, and are told apart by name, date and the part that differs", () => {
  const logs = ["4e7a", "91b0"].map((digits) =>
    copyOf(
      "plugins/nextflow/sample/trace.txt",
      `all/the/pipelines/${digits.repeat(10)}/results/pipeline_info/trace.txt`,
    ),
  );
  for (const log of logs) truncateSync(log, statSync(log).size - 150);
  return pages.visit(pages.make(...logs), async (page) => {
    assert.match(await text(page, "h1"), /^!\s+2 incomplete runs/);
    const rows = await page.locator("#wall-times .row").allInnerTexts();
    assert.match(
      rows[0],
      /^trace\.txt\s+2026-01-01 10:00:18 UTC · …\S*4e7a\S*\s+≥ \d+m \d+s\s+incomplete$/,
    );
    assert.match(rows[1], /…\S*91b0/);
    assert.match(await text(page, "#runs tbody tr"), /incomplete\s+≥ /);
  });
});

test("2,000 small runs fit, and each has its verdict", () => {
  for (let i = 0; i < 1999; ++i) copyOf("plugins/nextflow/sample/trace.txt", `many/${i}/trace.txt`);
  const file = pages.make(join(pages.folder, "many"), "docs/examples/failures.zstd");
  assert.ok(statSync(file).size < 20e6);
  return pages.visit(file, async (page) => {
    assert.match(await text(page, "#runs"), /pictures and tables of [\d,]+ runs.*2,000 rows/s);
    await page.getByLabel("Run", { exact: true }).selectOption({ index: 1999 });
    assert.equal(await sectionsOf(page), "verdict wall-time findings");
    assert.match(await text(page, "#verdict"), /too many runs to hold the pictures/);
    // The failed run keeps its pictures, although it comes last.
    await page.getByLabel("Run", { exact: true }).selectOption({ index: 2000 });
    assert.match(await sectionsOf(page), /timeline/);
  });
});

test("a comparison has its settings, both runs on one scale, and why a group changed", () =>
  pages.visit(
    pages.make("compare", "docs/examples/tune-before.zstd", "docs/examples/tune-after.zstd"),
    async (page) => {
      assert.equal(
        await sectionsOf(page),
        "verdict settings wall-time findings changes timeline reports",
      );
      assert.equal(await text(page, "#settings li"), "spark.sql.shuffle.partitions: 2 → 22");
      assert.ok(await isInSight(page.locator("#settings li")));
      assert.match(await text(page, "#findings"), /vanished · critical\s+Spill to disk/);
      assert.match(await text(page, "#changes .row"), /Why: spill fell from 547 MiB to 0 B/);

      const ratio = ([base, now]) => (now / base).toFixed(1);
      const bars = await page
        .locator(".account")
        .evaluateAll((all) =>
          all.map((bar) => [...bar.children].reduce((sum, part) => sum + part.offsetWidth, 0)),
        );
      assert.equal(ratio(bars), ratio([33.7, 24.5]));
      // Stage 1 has one colour in both timelines. With its strip of the critical path, it fills three
      // lanes for 17 s in the base, and three and a half for 7 s in the new run.
      const stage = () => Promise.all([0, 1].map((side) => pixelsOf(page, "--colour-1", side)));
      const [base, now] = await stage();
      assert.ok(now > base * 0.3 && now < base * 0.55, `${base} ${now}`);
      await press(page, "Zoom in");
      assert.equal(await inSight(page), "21.1 s from 6.32 s");
      assert.ok((await stage())[1] > now * 1.4);

      await page.locator("#changes .row").first().click();
      await press(page, "Show on the timelines");
      assert.match(await text(page, ".banner"), /Showing stage 1.0: spill fell/);
      await page.locator(".account button").first().click();
      assert.match(await text(page, "h1"), /Succeeded in 33.7 s/);
      assert.match(await text(page, "#panel h3"), /Spill to disk/);
      await page.locator("#report-overview summary").click();
      assert.equal(await page.locator("#report-changes").count(), 0);
    },
  ));

test("a comparison of profiles scales the base's bar, and a finding leads to its own run", () => {
  const [base, now] = ["pipeline_bubble", "imbalance"].map(
    (name) => `docs/examples/${name}.tar.zst`,
  );
  return pages.visit(pages.make("compare", base, now), async (page) => {
    assert.match(await text(page, "#verdict"), /Wall time: 1.89 s to 1.07 s/);
    assert.deepEqual(await page.locator("#wall-time h3").allInnerTexts(), [
      "Base, scaled to 6 steps: 1.89 s",
      "New: 1.07 s",
    ]);
    await page.locator(".finding").getByRole("button").first().click();
    assert.match(await text(page, "#verdict"), /imbalance/);
    assert.ok(await isInSight(page.locator(".banner")));
  });
});

test("a fleet shows its waste, its trends and its runs, in any window", async () => {
  const days = Array.from({ length: 8 }, (_, i) =>
    pages.drawn(`crowd ${i < 5 ? 6400 : 12800}`, `day-${i + 1}`),
  );
  const file = pages.make(
    "fleet",
    ...days,
    pages.drawn("hostile"),
    "plugins/spark/sample",
    "docs/examples/failures.zstd",
  );
  await pages.visit(file, async (page) => {
    assert.equal(await sectionsOf(page), "verdict waste trends hosts errors runs");
    assert.match(await text(page, "#verdict"), /11 runs of 4 jobs; 2 failed/);
    assert.match(await text(page, "#waste details[open]"), /Fix: /);
    assert.match(await text(page, "#trends .row"), /since .*day-6/);
    assert.equal(await page.locator("#trends rect").count(), 8);
    await page.locator("#trends rect").last().hover();
    assert.match(await text(page, "#tooltip"), /^3m 20s\s+run\s+\S*day-8/);
    await page.locator("#trends .figure").hover();
    assert.match(
      await text(page, "#tooltip"),
      /Median wall time\s+before\s+1m 5\ds\s+after\s+3m 20s/,
    );
    assert.equal(await page.locator("#runs tbody tr").count(), 11);
    assert.match(await text(page, "#runs"), /<img src=x onerror/);
    assert.equal(await page.evaluate(() => globalThis.taken), undefined);
    await page.locator("#runs input").fill("CAST_INVALID");
    assert.match(await text(page, "#runs tbody"), /failed\s+10.2 s.*CAST_INVALID/s);
    // The narrowest window in which the table still has columns is the hardest.
    for (const width of [1280, 1190, 1175, 800]) {
      await page.setViewportSize({ width, height: 900 });
      await assertAllInSight(page, "#runs");
    }
  });
  const onPhone = async (page) => {
    await assertAllInSight(page, "#runs");
    await settled(page);
    assert.ok(!(await scrollsSideways(page)));
  };
  await pages.visit(file, onPhone, phone);
});

test("a fleet's waste names the slow machine", () =>
  pages.visit(pages.make("fleet", "docs/examples/slow_resource.zstd"), async (page) => {
    assert.match(await text(page, "#waste .finding"), /^Slow tasks on executor 1\. Its 11 tasks/);
    assert.match(await text(page, "#hosts"), /One bad run does not count here/);
  }));
