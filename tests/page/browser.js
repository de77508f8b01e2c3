// Makes pages with the program, and opens them in the Chromium on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const source = fileURLToPath(new URL("../..", import.meta.url));
export const build = process.env.ANALYZER_BUILD ?? join(source, "build");

export function launch() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

/** Until the page has drawn what it was asked to. */
export function settled(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; ++frame) await new Promise(requestAnimationFrame);
  });
}

export class Pages {
  folder = mkdtempSync(join(tmpdir(), "analyzer-page-"));
  made = 0;

  /** An input for tests/test_plugins/drawn.cpp. */
  drawn(shape, name = shape) {
    writeFileSync(join(this.folder, name), `drawn ${shape}`);
    return join(this.folder, name);
  }

  make(...inputs) {
    const file = join(this.folder, `${++this.made}.html`);
    const plugins = `--plugin-dir=${join(build, "tests/plugins/drawn")}`;
    execFileSync(join(build, "bin/analyzer"), [...inputs, plugins, "-o", file], {
      cwd: source,
      stdio: "pipe",
    });
    return file;
  }

  /** It fails if the page logs anything, throws, or asks for any other file. */
  async visit(file, use, options = {}) {
    this.browser ??= await launch();
    const page = await this.browser.newPage({
      viewport: { width: 1280, height: 900 },
      offline: true,
      ...options,
    });
    const address = pathToFileURL(file).href;
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => request.url() !== address && complaints.push(request.url()));
    try {
      await page.goto(address);
      await settled(page);
      await use(page);
      await settled(page);
      assert.deepEqual(complaints, []);
    } finally {
      await page.close();
    }
  }

  async close() {
    await this.browser?.close();
    rmSync(this.folder, { recursive: true });
  }
}

export function sectionsOf(page) {
  return page.locator("main > section").evaluateAll((all) => all.map(({ id }) => id).join(" "));
}

export async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).first().click();
  await settled(page);
}

/** How many pixels of the timeline have the colour of this variable. */
export function pixelsOf(page, variable) {
  return page.locator("#timeline canvas").evaluate((canvas, name) => {
    const wanted = parseInt(getComputedStyle(canvas).getPropertyValue(name).slice(1), 16);
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === wanted) ++count;
    }
    return count;
  }, variable);
}
