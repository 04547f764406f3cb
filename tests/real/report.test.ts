import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { FILES, HOSTILE, RUNS } from "../render/runs.ts";
import { scratchProject } from "../support/project.ts";
import { startServer } from "../support/provider.ts";
import { launchChromium } from "./support/browser.ts";

let browser: Browser;

beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

async function show(kind, edit = (source) => source) {
  const project = scratchProject(FILES);
  const { path: file } = (await project.moot("report", await RUNS[kind](project.context), "--json")).json();
  project.write(file, edit(project.read(file)));
  const page = await browser.newPage({ viewport: { width: 360, height: 740 } });
  onTestFinished(() => page.close());
  const [requests, complaints] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => complaints.push(message.text()));
  const url = pathToFileURL(file).href;
  await page.goto(url);
  return { page, url, requests, complaints };
}

/** Runs in the page: whatever makes it hard to read. */
function layoutProblems() {
  const found = [];
  if (document.documentElement.scrollWidth > innerWidth) found.push("the page scrolls sideways");
  for (const figure of document.querySelectorAll("figure")) {
    const shown = [...figure.querySelectorAll("svg")].filter((svg) => svg.checkVisibility());
    if (shown.length !== 1) found.push(`a figure shows ${shown.length} drawings`);
    const frame = shown[0].getBoundingClientRect();
    const boxes = [];
    for (const text of shown[0].querySelectorAll("text")) {
      const box = text.getBoundingClientRect();
      const size = Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
      if (size < 11.5) found.push(`too small: ${text.textContent}`);
      if (box.left < frame.left - 1 || box.right > frame.right + 1) found.push(`cut off: ${text.textContent}`);
      const meets = (other) =>
        box.left < other.right - 1 && other.left < box.right - 1 && Math.abs(box.top - other.top) < size * 0.8;
      if (boxes.some(meets)) found.push(`overlaps: ${text.textContent}`);
      boxes.push(box);
    }
  }
  return found;
}

test.each(Object.keys(RUNS))("the %s report asks for nothing, runs nothing and fits any screen", async (kind) => {
  const { page, url, requests, complaints } = await show(kind);
  await page.evaluate(() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
  });
  for (const width of [360, 661, 1280]) {
    await page.setViewportSize({ width, height: 740 });
    expect(await page.evaluate(layoutProblems), `at ${width} px`).toEqual([]);
  }
  expect(await page.locator("script, img, a, b, iframe, link, [onerror]").count()).toBe(0);
  if (kind.startsWith("hostile")) expect(await page.title()).toContain(HOSTILE);
  expect({ requests, complaints }).toEqual({ requests: [url], complaints: [] });
});

/** Runs in the page: the parts of the first screen, where it ends, and what is cut off or lies on something else. */
function firstScreen() {
  const header = document.querySelector("header");
  const frame = header.getBoundingClientRect();
  const leaves = [...header.querySelectorAll("h1, p, li:not(.counted), .counted > *, footer")];
  const boxes = leaves.map((leaf) => leaf.getBoundingClientRect());
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const isBroken = (leaf, i) =>
    boxes[i].height === 0 ||
    boxes[i].right > frame.right + 1 ||
    leaf.scrollWidth > leaf.clientWidth + 1 ||
    boxes.slice(0, i).some((box) => meet(box, boxes[i]));
  const sides = [...header.querySelectorAll(".side")];
  return {
    titles: sides.map((side) => side.firstChild.textContent.trim()),
    columns: new Set(sides.map((side) => side.getBoundingClientRect().left)).size,
    broken: leaves.filter(isBroken).map((leaf) => leaf.textContent),
    answerEnds: header.querySelector(".finding").getBoundingClientRect().bottom,
    ends: frame.bottom,
  };
}

test.each([
  ["themed", ["Reasons for", "Reasons against"]],
  ["sharesLadder", ["Reasons for", "Reasons against"]],
  ["council", ["Reasons for Proceed", "Main risks"]],
])("the first screen of the %s report is whole on a laptop, on a phone and on paper", async (kind, reasons) => {
  const { page } = await show(kind);
  const titles = [...reasons, "Who differs", "How far to trust it"];
  const seenAt = async (width, height, media) => {
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ media });
    const seen = await page.evaluate(firstScreen);
    expect(seen, `${media} at ${width} px`).toMatchObject({ titles, broken: [], columns: width > 600 ? 2 : 1 });
    return seen;
  };
  expect((await seenAt(1000, 800, "screen")).ends).toBeLessThan(800);
  expect((await seenAt(360, 740, "screen")).answerEnds).toBeLessThan(740);
  // An A4 sheet within its margins.
  expect((await seenAt(672, 1000, "print")).ends).toBeLessThan(1000);
});

test("were markup ever to get in, the policy would stop it", async () => {
  const asked = [];
  const server = await startServer(({ url }) => ({ body: asked.push(url) }));
  const markup = `<script>document.title = "ran"</script><img src="${server.url}/pixel">`;
  const { page, complaints } = await show("jury", (source) => source.replace("</main>", `${markup}</main>`));
  expect(await page.title()).not.toBe("ran");
  expect(asked).toEqual([]);
  expect(complaints.filter((text) => text.includes("Content Security Policy"))).toHaveLength(2);
});

/** Runs in the page: how light it is, and the least contrast of any text with what lies behind it. */
function colours() {
  const luminance = (colour) => {
    const linear = colour.match(/[\d.]+/g).map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
  };
  const behind = (element) => {
    const { backgroundColor } = getComputedStyle(element);
    return backgroundColor === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : luminance(backgroundColor);
  };
  const contrasts = [...document.querySelectorAll("h1, h2, p, li, th, footer, figcaption, summary, text")].map(
    (one) => {
      const pair = [luminance(getComputedStyle(one)[one.matches("text") ? "fill" : "color"]), behind(one)];
      return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
    },
  );
  return { isDark: behind(document.body) < 0.5, contrast: Math.min(...contrasts) };
}

test("text has the contrast of WCAG AA in light and dark, and print is light with its tables open", async () => {
  const { page } = await show("partial");
  for (const [media, colorScheme, isDark] of [
    ["screen", "light", false],
    ["screen", "dark", true],
    ["print", "dark", false],
  ]) {
    await page.emulateMedia({ media, colorScheme });
    const seen = await page.evaluate(colours);
    expect(seen.isDark).toBe(isDark);
    expect(seen.contrast).toBeGreaterThanOrEqual(4.5);
    expect(await page.$eval("details table", (table) => table.checkVisibility())).toBe(media === "print");
  }
});
