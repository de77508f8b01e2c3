// Answers on logs of the conformance corpus, which are skipped unless it lies beside the checkout.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { Pages, press, source, text } from "./browser.js";

const pages = new Pages();
after(() => pages.close());
const corpus = join(source, "../shared/corpus");
const skip = !existsSync(corpus) && "there is no conformance corpus beside this checkout";
const input = (name) => join(corpus, name, "input");

test("a run that ran out of GPU memory", { skip }, () =>
  pages.visit(pages.make(input("spark/rapids-gpu-oom")), async (page) => {
    await press(page, "Next failed");
    assert.match(
      await text(page, ".banner"),
      /task 15\.0 in stage 31\.0, which failed at 41\.69 s/,
    );
    await page.locator("#findings").getByText("Show on the timeline").first().click();
    assert.match(await text(page, ".banner"), /Showing 59 failures in stage 35\.0/);
    await page.locator("#report-events summary").click();
    await page.locator("#report-events input").fill("executor 1");
    // analyzer query "SELECT count(*) FROM events WHERE resource = 'executor 1'" gives this number.
    assert.equal(await text(page, "#report-events [role=status]"), "6,030 of 12,447 rows");
    await press(page, "Read the error");
    const error = await page.locator("#panel pre").first().textContent();
    assert.match(error, /^Job aborted.*GpuSplitAndRetryOOM.*\n\tat .*Driver stacktrace:$/s);
    assert.doesNotMatch(error, /\\n|left out/);
  }),
);

test("a query on EMR", { skip }, () =>
  pages.visit(pages.make(input("spark/rapids-emr-aqe")), async (page) => {
    assert.match(await text(page, "#plans option"), /24\.4 s elapsed · 4m 31s of task time/);
    assert.equal(await page.locator(".costliest").textContent(), "HashAggregate1m 50s · costliest");
  }),
);

test("the links of 64 ranks", { skip }, () =>
  pages.visit(pages.make(`${input("hccl/slow_rank_and_link_64")}.tar.zst`), async (page) => {
    // The links from each server's last rank to the next one's first carried only small messages.
    assert.equal(await page.locator("#links .square.unknown").count(), 8);
    await press(page, "Show the link");
    assert.match(await text(page, "#panel"), /^rank 60 -> rank 4.*speed\s+9\.01 GiB\/s/s);
  }),
);

test("the logs of a killed driver", { skip }, () =>
  pages.visit(pages.make(input("spark/live-killed")), async (page) => {
    assert.match(await text(page, "h1"), /^!\s+5 incomplete runs/);
  }),
);

test("a fleet with one slow node", { skip }, () =>
  pages.visit(
    pages.make("fleet", input("ducc/v1_1_slow_node"), input("ducc/v3_healthy")),
    async (page) => {
      assert.match(await text(page, "#waste .finding"), /Slow work items on 192\.0\.2\.14/);
    },
  ),
);
