// Makes pages with the program, and opens them in the browser that PAGE_BROWSER names on PATH:
// chromium, which is the default, or firefox-esr.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium, firefox } from "playwright-core";

export const source = fileURLToPath(new URL("../..", import.meta.url));
export const build = process.env.ANALYZER_BUILD ?? join(source, "build");
const program = process.env.PAGE_BROWSER ?? "chromium";
const isFirefox = program.startsWith("firefox");

export const phone = { viewport: { width: 390, height: 800 }, hasTouch: true };

/** Firefox takes the system's theme only when it starts. */
export function launch(colorScheme = "light") {
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', program]).toString().trim();
  if (!isFirefox) return chromium.launch({ executablePath, args: ["--disable-quic"] });
  // This channel speaks WebDriver BiDi, so it drives a Firefox that Playwright has not patched.
  // Playwright 1.65 and later send it a command that Firefox ESR 153 does not know.
  return firefox.launch({
    executablePath,
    channel: "moz-firefox",
    firefoxUserPrefs: {
      "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1,
      "dom.w3c_touch_events.enabled": 1,
    },
  });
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
  browsers = {};
  windows = {};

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

  /** A new window takes longer than most tests, so the visits with the same options share one. */
  async windowWith(options) {
    const theme = options.colorScheme ?? "light";
    const browser = (this.browsers[theme] ??= await launch(theme));
    const page = (this.windows[JSON.stringify(options)] ??= await browser.newPage(options));
    page.setDefaultTimeout(20_000);
    await page.setViewportSize(options.viewport ?? { width: 1280, height: 900 });
    return page;
  }

  /**
   * Opens a file or its link. It fails if the page logs anything or throws. In Chromium it also
   * fails if the page asks for any other file.
   */
  async visit(file, use, options = {}) {
    const page = await this.windowWith(options);
    const address = file.startsWith("file:") ? file : pathToFileURL(file).href;
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => {
      const [url] = request.url().split("#");
      if (!address.startsWith(url) && !url.startsWith("data:")) complaints.push(url);
    });
    try {
      await page.goto(address);
      await settled(page);
      await use(page);
      await settled(page);
      assert.deepEqual(complaints, []);
    } finally {
      page.removeAllListeners();
      await page.mouse.move(0, 0);
      await page.goto("about:blank");
    }
  }

  async close() {
    for (const browser of Object.values(this.browsers)) await browser.close();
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

export function text(page, selector) {
  return page.locator(selector).first().innerText();
}

/** The text of the timeline's label, such as "All 56.0 s". */
export async function inSight(page) {
  await settled(page);
  return text(page, "#timeline .in-sight");
}

/** Presses a button that copies, and returns what then pastes. */
export async function copiedBy(page, name) {
  await press(page, name);
  await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("textarea"), { id: "pasted" }));
    document.querySelector("#pasted").style = "position:fixed;top:0";
    document.querySelector("#pasted").focus();
  });
  await page.keyboard.press("Control+v");
  return page.locator("#pasted").evaluate((area) => (area.remove(), area.value));
}

/** Puts a finger on the start of each stroke, moves each to its end, and lifts them. */
export async function touch(page, ...strokes) {
  const at = ([x, y]) => ({ x: Math.round(x), y: Math.round(y) });
  if (isFirefox) {
    // Playwright's own tap() does nothing in this Firefox, so this sends the BiDi command itself.
    const session = page._connection.toImpl(page).delegate._session;
    const actions = strokes.map(([start, ...rest], id) => ({
      type: "pointer",
      id: `finger ${id}`,
      parameters: { pointerType: "touch" },
      actions: [
        { type: "pointerMove", ...at(start) },
        { type: "pointerDown", button: 0 },
        ...rest.map((point) => ({ type: "pointerMove", ...at(point) })),
        { type: "pointerUp", button: 0 },
      ],
    }));
    await session.send("input.performActions", { context: session.sessionId, actions });
  } else {
    const session = await page.context().newCDPSession(page);
    for (const step of strokes[0].keys()) {
      const touchPoints = strokes.map((stroke, id) => ({ id, ...at(stroke[step]) }));
      const type = step === 0 ? "touchStart" : "touchMove";
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
  await settled(page);
}

export async function tap(page, locator) {
  await locator.evaluate((element) =>
    element.scrollIntoView({ block: "center", inline: "center" }),
  );
  await settled(page);
  const { x, y, width, height } = await locator.boundingBox();
  await touch(page, [[x + width / 2, y + height / 2]]);
}

export function scrollsSideways(page) {
  return page.locator("html").evaluate((root) => root.scrollWidth > root.clientWidth);
}

/** Whether all of the element lies within the window. */
export function isInSight(locator) {
  return locator.evaluate((element) => {
    const { left, right, top, bottom, width } = element.getBoundingClientRect();
    return width > 0 && left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
  });
}

/** How many pixels of the timeline have the colour of this variable. A comparison has two sides. */
export function pixelsOf(page, variable, side = 0) {
  return page
    .locator("#timeline canvas")
    .nth(side)
    .evaluate((canvas, name) => {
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
