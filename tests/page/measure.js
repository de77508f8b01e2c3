// For the benchmark: prints how long a page takes to show, and its frames while it is zoomed.
import { pathToFileURL } from "node:url";

import { launch, settled } from "./browser.js";

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, offline: true });
const began = performance.now();
await page.goto(pathToFileURL(process.argv[2]).href);
await page.locator("#timeline .in-sight", { hasText: "All" }).waitFor();
await settled(page);
const shownMs = performance.now() - began;
const framesMs = await page.locator("#timeline canvas").evaluate(async (canvas) => {
  canvas.scrollIntoView();
  const frames = [];
  for (let last = await new Promise(requestAnimationFrame); frames.length < 60;) {
    const deltaY = frames.length < 30 ? -40 : 40;
    canvas.dispatchEvent(
      new WheelEvent("wheel", { deltaY, ctrlKey: true, clientX: 700, cancelable: true }),
    );
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
});
console.log(JSON.stringify({ shownMs, framesMs }));
await browser.close();
