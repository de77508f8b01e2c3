// The page within a notebook, as the Python package shows it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { build, Pages, source } from "./browser.js";

const pages = new Pages();
after(() => pages.close());

/** Returns a file with what a notebook shows for the Python expression. */
function notebookOf(expression) {
  const file = join(pages.folder, `notebook-${++pages.made}.html`);
  const script = `import analyzer; print(${expression}._repr_html_())`;
  const env = { ...process.env, PYTHONPATH: join(build, "lib/python3/dist-packages") };
  const view = execFileSync("python3", ["-B", "-X", "utf8", "-c", script], { cwd: source, env });
  writeFileSync(file, `<!doctype html><meta charset="utf-8">${view}`);
  return file;
}

test("a run shows its findings and its timeline", () =>
  pages.visit(notebookOf("analyzer.load('plugins/toil/sample')"), async (page) => {
    const frame = page.frameLocator("iframe");
    assert.match(await frame.locator("#findings").innerText(), /waiting for workers/);
    assert.ok(await frame.locator("#timeline canvas").isVisible());
  }));

test("a comparison's link opens its run within the frame", () => {
  const logs = ["before", "after"].map((name) => `'docs/examples/row_explosion-${name}.zstd'`);
  return pages.visit(notebookOf(`analyzer.compare(${logs.join(", ")})`), async (page) => {
    const frame = page.frameLocator("iframe");
    await frame.getByRole("link", { name: /before/ }).click();
    assert.match(await frame.locator("#timeline h2").innerText(), /Timeline/);
    assert.match(await frame.locator("#verdict").innerText(), /1m 14s/);
  });
});
