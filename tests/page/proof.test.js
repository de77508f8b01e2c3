// From the verdict to the proof: the account, the settings, the errors and the panel.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import {
  build,
  copiedBy,
  inSight,
  isInSight,
  Pages,
  phone,
  press,
  settled,
  source,
  tap,
  text,
  touch,
} from "./browser.js";

const pages = new Pages();
after(() => pages.close());
const skew = pages.make("docs/examples/skew.zstd");
const links = pages.make("plugins/hccl/sample");

test("a part of the account leads to its finding and its stretch of the timeline", () =>
  pages.visit(skew, async (page) => {
    const widths = await page
      .locator(".account button")
      .evaluateAll((all) => all.map((each) => each.offsetWidth));
    const whole = widths.reduce((sum, each) => sum + each);
    [21.5, 15.2, 5.73].forEach((seconds, i) => {
      assert.ok(Math.abs(widths[i] / whole - seconds / 44.3) < 0.01, widths.join());
    });
    await press(page, "waiting for stragglers: 15.2 s, 34%");
    assert.equal(await text(page, "#panel .finding h3"), "Skewed data in stage 2");
    assert.match(
      await text(page, ".banner"),
      /stragglers: its 15.2 s fall mainly within the 30.4 s from 13.7 s/,
    );
    assert.match(await inSight(page), /^3\d\.\d s from 1\d\.\d s/);
    assert.ok(await isInSight(page.locator("#timeline canvas")));
    await page.locator(".part", { hasText: "start-up" }).click();
    assert.match(
      await text(page, "#panel"),
      /No finding explains this part.*starting up\s+4.55 s/s,
    );
    assert.match(await inSight(page), /from 0 s/);
  }));

test("each finding stands beside the part of the account that it explains", async () => {
  const explained = (page) =>
    page
      .locator(".part:has(strong)")
      .evaluateAll((all) =>
        all.map(
          (each) => `${each.firstChild.textContent}: ${each.querySelector("strong").textContent}`,
        ),
      );
  await pages.visit(pages.make("plugins/toil/sample"), async (page) => {
    assert.deepEqual(await explained(page), [
      "jobs at work: Straggling jobs in Align",
      "leader working alone: The leader was waiting for workers",
      "unknown: The leader was starting up or shutting down",
      "failed or killed jobs: Failed jobs in FetchReads",
    ]);
  });
  // The order of the report's rows must not mix up which finding is which.
  const saved = join(pages.folder, "sorted.json");
  const save = [
    "plugins/toil/sample",
    "--report=findings,wall_time",
    "--order-by=share",
    "-o",
    saved,
  ];
  execFileSync(join(build, "bin/analyzer"), save, { cwd: source });
  await pages.visit(pages.make(saved), async (page) => {
    assert.ok((await explained(page)).includes("failed or killed jobs: Failed jobs in FetchReads"));
  });
  await pages.visit(pages.make("plugins/pytorch/sample"), async (page) => {
    await page.locator(".part", { hasText: "waiting for other ranks" }).click();
    assert.match(await text(page, "#panel h3"), /wait for rank 2 to compute/);
    assert.match(await text(page, ".banner"), /wait for rank 2 to compute: \d+ events/);
  });
});

test("a part of a training job leads to its worst step", () =>
  pages.visit(pages.make("docs/examples/idle_device.tar.zst"), async (page) => {
    await page.locator(".part", { hasText: "waiting for data" }).click();
    assert.match(await text(page, "#panel h3"), /waits for the data loader/);
    assert.match(await text(page, ".banner"), /the step with the most of it, step\d+ on rank \d/);
  }));

test("the suggested settings are copied as analyzer tune writes them", () => {
  const log = "docs/examples/tune-before.zstd";
  const file = execFileSync(join(build, "bin/analyzer"), ["tune", log], { cwd: source }).toString();
  return pages.visit(pages.make(log), async (page) => {
    assert.deepEqual(await page.locator("#suggestions strong").allTextContents(), [
      "spark.sql.shuffle.partitions 22\n",
    ]);
    assert.equal(await copiedBy(page, "Copy the settings"), file);
  });
});

test("settings that the page cannot hold whole are not offered for copying", () => {
  const trace = join(pages.folder, "trace.txt");
  const rows = Array.from(
    { length: 2000 },
    (_, i) => `${i}\tstep_${i} (1)\tCOMPLETED\t0\t1m\t1 GB\n`,
  );
  writeFileSync(trace, `task_id\tname\tstatus\texit\trealtime\tpeak_rss\n${rows.join("")}`);
  return pages.visit(pages.make(trace), async (page) => {
    assert.match(await text(page, "#suggestions"), /too many for this page/);
    assert.equal(await page.locator("#suggestions button").count(), 0);
  });
});

test("a finding leads to the whole error, with its lines", () =>
  pages.visit(pages.make("docs/examples/failures.zstd"), async (page) => {
    const assertWhole = (error) => {
      assert.match(error, /CAST_INVALID_INPUT.*\n\tat org\.apache\.spark.*Thread\.run/s);
      assert.doesNotMatch(error, /\\n|left out/);
    };
    await press(page, "Read the error");
    assertWhole(await page.locator("#panel pre").last().textContent());
    assertWhole(await copiedBy(page, "Copy"));
    await press(page, "Close");
    await press(page, "Next failed");
    assertWhole(await page.locator("#panel pre").textContent());
    await page.locator("#report-failed_tasks summary").click();
    await page
      .locator("#report-failed_tasks")
      .getByText(/^org.apache/)
      .click();
    assertWhole(await page.locator("#panel pre").textContent());
  }));

test("failures go by when they failed, a finding shows its own, and a filter means its phrase", () =>
  pages.visit(pages.make(pages.drawn("failing")), async (page) => {
    await press(page, "Next failed");
    assert.match(await text(page, ".banner"), /failure 1 of 12: task 11, which failed at 29\.0+ s/);
    await page.locator("#findings").getByText("Show on the timeline").first().click();
    assert.match(await text(page, ".banner"), /Showing 9 failures in load\. The run has 3 more/);
    const events = page.locator("#report-events");
    await events.locator("summary").click();
    const namesWith = async (filter) => {
      await events.getByRole("searchbox").fill(filter);
      return (await events.locator("td:nth-child(2)").allInnerTexts()).join(", ");
    };
    assert.equal(await namesWith("node 1"), "task 1");
    assert.equal(await namesWith("sort, 20.0 s"), "task 10");
    // The cells' raw values, such as 20000000000, are not searched.
    assert.equal(await namesWith("20000000000"), "");
  }));

test("a query has its elapsed time, and its costliest operator is marked", async () => {
  await pages.visit(skew, async (page) => {
    assert.match(
      await text(page, "#plans option"),
      /^query 0 · 36.9 s elapsed · 43.1 s of task time/,
    );
    assert.match(await text(page, "#plans"), /costliest block of fused operators took 39.5 s/);
  });
  await pages.visit(pages.make("docs/examples/spill.zstd"), async (page) => {
    assert.equal(await page.locator(".costliest").textContent(), "HashAggregate1m 04s · costliest");
    await page.locator(".costliest").click();
    assert.match(
      await text(page, "#panel"),
      /^HashAggregate \(node 4 of query 0\).*stages\s+stage 1\.0/s,
    );
  });
});

test("an unknown speed does not look like a slow one", () =>
  pages.visit(links, async (page) => {
    const unknown = page.locator("#links .square.unknown").first();
    const pattern = (each) => getComputedStyle(each).backgroundImage;
    assert.match(await unknown.evaluate(pattern), /gradient/);
    assert.equal(
      await page.locator("#links .key > span", { hasText: "0 B/s" }).first().evaluate(pattern),
      "none",
    );
    await unknown.click();
    assert.match(await text(page, "#panel"), /speed\s+unknown/);
  }));

test("a clicked task stays in the panel, and is copied as text", () =>
  pages.visit(skew, async (page) => {
    await page.getByRole("link", { name: "Timeline" }).click();
    const { x, y, width } = await page.locator("#timeline canvas").boundingBox();
    await page.mouse.click(x + width * 0.8, y + 56);
    await page.mouse.move(5, 5);
    assert.equal(await text(page, "#panel h2"), "task 10.0 in stage 2.0");
    assert.match(
      await copiedBy(page, "Copy"),
      /^task 10\.0 in stage 2\.0\n.*took: 32.2 s\n.*records read: 3,624,870\n/s,
    );
    await press(page, "About its group");
    assert.match(await text(page, "#panel"), /^stage 2\.0.*Skewed data.*tasks\s+16/s);
  }));

test("a finger opens a task, a stage, an operator and a link, and pinches the timeline", async () => {
  const onSpark = async (page) => {
    await tap(page, page.getByRole("link", { name: "Timeline" }));
    const { x, y, width } = await page.locator("#timeline canvas").boundingBox();
    await touch(page, [[x + width * 0.85, y + 56]]);
    assert.equal(await text(page, "#panel h2"), "task 10.0 in stage 2.0");
    assert.ok(await isInSight(page.locator("#panel")));
    const stroke = (from, to) => [from, (from + to) / 2, to].map((at) => [x + at, y + 56]);
    await touch(page, stroke(200, 160), stroke(240, 280));
    assert.match(await inSight(page), /^1\d\.\d s from/);
    for (const [part, title] of [
      ["#durations .has-tip", /^stage 2\.0$/],
      [".costliest", /^Project/],
    ]) {
      await tap(page, page.getByRole("button", { name: "Close" }));
      await tap(page, page.locator(part).first());
      assert.match(await text(page, "#panel h2"), title);
    }
  };
  await pages.visit(skew, onSpark, phone);
  const onTour = async (page) => {
    await tap(page, page.getByRole("button", { name: "Next slowest" }));
    assert.ok(await page.locator("#panel").isHidden());
    assert.ok(await isInSight(page.locator("#timeline canvas")));
    await tap(page, page.getByRole("button", { name: "Details" }));
    assert.equal(await text(page, "#panel h2"), "task 10.0 in stage 2.0");
  };
  await pages.visit(skew, onTour, phone);
  const onLinks = async (page) => {
    await tap(page, page.locator("#links .square").first());
    await settled(page);
    assert.match(await text(page, "#panel"), /^rank \d+ -> rank \d+.*transfers/s);
  };
  await pages.visit(links, onLinks, phone);
});
