import fs from "node:fs";
import path from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

export function launchChromium() {
  const executablePath = process.env.PATH.split(path.delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => path.join(folder, name)))
    .find(fs.existsSync);
  if (!executablePath) throw new Error("These tests need chromium on PATH: apt-get install chromium.");
  // No name resolves, so the browser's own background requests stay on this machine too.
  return chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
}

/** One browser for a test file. Gives a function that opens a page, whose test fails on a script error or a blocked load. */
export function useBrowser() {
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  return async (url, options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1100, height: 800 }, ...options });
    page.setDefaultTimeout(60_000);
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && complaints.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(complaints).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

const LOOKS = [
  { colorScheme: "dark", width: 360 },
  { colorScheme: "light", width: 1100 },
];

/** The view as it stands has nothing serious for axe and does not scroll sideways: dark on a phone, and light on a desk. */
export async function expectUsable(page) {
  await page.evaluate(axe.source);
  for (const { colorScheme, width } of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    const tooWide = () =>
      [document.documentElement, ...document.querySelectorAll("dialog")].some(
        (box) => box.scrollWidth > box.clientWidth + 1,
      );
    expect(await page.evaluate(tooWide), `scrolls sideways at ${width}`).toBe(false);
  }
}
