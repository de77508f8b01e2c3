// Every place has an address: a copied link opens the same view, and Back returns to it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { copiedBy, inSight, isInSight, Pages, press, sectionsOf, text } from "./browser.js";

const pages = new Pages();
after(() => pages.close());
const two = pages.make("plugins/toil/sample", "docs/examples/skew.zstd");

/** Waits for the browser's address, which follows the view after a short pause. */
async function addressWith(page, part) {
  await page.waitForFunction((wanted) => location.hash.includes(wanted), part);
  return page.evaluate(() => location.href);
}

test("a section's link and scrolling both change the address", () =>
  pages.visit(`${pathToFileURL(two)}#run=2`, async (page) => {
    await page.getByRole("link", { name: "Plans" }).click();
    await addressWith(page, "at=plans");
    assert.ok(await isInSight(page.locator("#plans h2")));
    await page.locator("#durations").evaluate((each) => each.scrollIntoView());
    await addressWith(page, "at=durations");
    assert.equal(await text(page, "nav [aria-current=true]"), "Durations");
  }));

test("a copied link opens the same run, selection, zoom, sort and filter", async () => {
  const viewOf = async (page) => ({
    zoom: await inSight(page),
    banner: await text(page, ".banner"),
    panel: await text(page, "#panel"),
    measure: await text(page, "#resources [aria-pressed=true]"),
    filter: await page.locator("#report-events input").inputValue(),
    rows: await page.locator("#report-events td:nth-child(2)").allInnerTexts(),
    showsTable: await isInSight(page.locator("#report-events input")),
  });
  let link, sent;
  await pages.visit(two, async (page) => {
    await page.getByLabel("Run", { exact: true }).selectOption({ index: 2 });
    await press(page, "Next slowest");
    await press(page, "Next");
    await press(page, "Zoom in");
    await press(page, "Tasks");
    await page.locator("#report-events summary").click();
    await page.locator("#report-events").getByRole("button", { name: "duration" }).click();
    await page.locator("#report-events input").fill("stage 2.0");
    sent = await viewOf(page);
    assert.equal(sent.rows.length, 16);
    assert.equal(sent.rows[0], "task 10.0 in stage 2.0");
    assert.match(sent.banner, /slowest task 2 of/);
    link = await copiedBy(page, "Copy link");
    assert.equal(await addressWith(page, "filter"), link);
  });
  await pages.visit(link, async (page) => assert.deepEqual(await viewOf(page), sent));
});

test("Back returns to the list as it was, and from the proof to its finding", () => {
  const runs = Array.from({ length: 70 }, (_, i) => pages.drawn(`crowd ${i + 1}`, `run-${i}`));
  return pages.visit(pages.make(...runs, "docs/examples/skew.zstd"), async (page) => {
    const list = () => page.evaluate(() => [scrollY, document.querySelector("#runs").innerText]);
    await press(page, "tasks");
    await page.locator("#runs input").fill("drawn");
    await page.locator("#runs .more").click();
    const last = page.locator("#runs tbody a").last();
    await last.scrollIntoViewIfNeeded();
    const before = await list();
    assert.match(before[1], /70 of 71 rows/);
    await last.click();
    assert.match(await text(page, "#verdict"), /run-0\b/);
    await page.evaluate(() => history.back());
    await page.locator("#runs").waitFor();
    assert.deepEqual(await list(), before);

    await page.getByLabel("Run", { exact: true }).selectOption({ index: 71 });
    await press(page, "Show on the timeline");
    await page.evaluate(() => history.back());
    await page.locator(".banner").waitFor({ state: "hidden" });
    assert.ok(await isInSight(page.locator("#findings")));
  });
});

test("a mistyped address shows the plain view", () => {
  const hash =
    "run=2&at=x&show=finding:99&open=event:-1&time=9to1&lanes=NaN&query=length&groups.sort=x&groups.rows=-5";
  return pages.visit(`${pathToFileURL(two)}#${hash}`, async (page) => {
    assert.match(await sectionsOf(page), /timeline.*plans/);
    assert.equal(await inSight(page), "All 44.3 s");
    assert.ok(await page.locator("#panel").isHidden());
    assert.equal(await page.locator("#report-groups tbody tr").count(), 3);
  });
});

test("a watched page reloads itself at the same place", () => {
  const file = pages.make("docs/examples/skew.zstd");
  const html = readFileSync(file, "utf8");
  // The page of a job that is still running, with a clock that makes its ten seconds pass in one.
  const haste =
    "<script>const wait = setTimeout; setTimeout = (act, ms) => wait(act, ms / 10)</script>";
  writeFileSync(
    file,
    html.replace(/"reloads": ?false/, '"reloads":true').replace("<body>", `<body>${haste}`),
  );
  return pages.visit(`${pathToFileURL(file)}#at=timeline&time=10to20`, async (page) => {
    writeFileSync(file, html.replace("Succeeded in", "Ended in"));
    await page.getByText("Ended in").waitFor();
    assert.equal(await inSight(page), "10.0 s from 10.0 s");
    assert.ok(await isInSight(page.locator("#timeline canvas")));
  });
});
