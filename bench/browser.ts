// Uses the web app in Chromium while a large run goes on, as a process of its own, and prints the seconds of each step.
import { chromium } from "playwright-core";

const [executablePath, url = "", cards = ""] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, env: { ...process.env, PATH: "/usr/bin:/bin" } });
const page = await browser.newPage();
page.setDefaultTimeout(600_000);
const times: Record<string, number> = {};

async function time(name: string, act: () => Promise<unknown>, shows: string): Promise<void> {
  const began = performance.now();
  await act();
  await page.waitForFunction((selector) => document.querySelector(selector), shows);
  times[name] = (performance.now() - began) / 1000;
}

await time("first screen", () => page.goto(url), ".steps");
const { origin, search } = new URL(url);
const data = { task: "run", input: { survey: "survey.yml" } };
await page.request.post(`${origin}/api/start${search}`, { data });
await page.locator('.run-list a[href^="#/run/"]').click();
await time("the run, watched to its end", async () => {}, ".status .good");
await page
  .getByText(`${Number(cards).toLocaleString("en-US")} of`)
  .first()
  .waitFor();
await time("opening its report", () => page.reload(), ".finding");
await time(
  "the answers behind a figure",
  () => page.locator('.whole-report a[href*="open=answers"]:visible').first().click(),
  "dialog .said",
);
await time("their next page", () => page.getByRole("link", { name: "Next" }).click(), "dialog .pager a + span");
await time("one card", () => page.locator('dialog a[href*="/card/"]').first().click(), "main details pre");
await browser.close();
console.log(JSON.stringify(times));
