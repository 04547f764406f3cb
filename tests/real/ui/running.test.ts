import { createHash } from "node:crypto";
import fs from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { runtimeOf } from "../../../src/backends/local/runtime.ts";
import { scratchProject } from "../../support/project.ts";
import { projectWithProvider, SURVEY, startUi } from "../../support/ui.ts";
import { expectUsable, useBrowser } from "../support/browser.ts";

const visit = useBrowser();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const seen = (page, text) => page.getByText(text).first().waitFor();

/** A provider that answers as many calls as it has been allowed. */
function turnstile() {
  const waiting = [];
  let allowed = 0;
  const respond = () => (allowed-- > 0 ? undefined : new Promise((resolve) => waiting.push(resolve)));
  const allow = (calls) => {
    allowed = Math.max(0, calls - waiting.length);
    for (const resolve of waiting.splice(0, calls)) resolve();
  };
  return { respond, allow };
}

test("a first visit offers the example, and says how to get a model", async () => {
  const ui = await startUi(scratchProject());
  const page = await visit(ui.url);
  await seen(page, "No model yet");
  await expectUsable(page);
  await page.getByRole("link", { name: "How to get one" }).click();
  await page.getByRole("listitem").filter({ hasText: "Claude Code" }).getByText("How to set it up").click();
  await seen(page, "npm install -g @anthropic-ai/claude-code");
  await expectUsable(page);
  await page.getByText("How to add it").click();
  await seen(page, "baseUrl");
  await expectUsable(page);
  await page.getByRole("link", { name: "Runs" }).click();
  await seen(page, "No runs yet.");
  await page.goto(`${ui.url}#/run/none`);
  await seen(page, 'No run "none"');
  await expectUsable(page);
  ui.child.kill();
  await seen(page, "Moot does not answer.");
});

test("a run is approved by keyboard, fills in, outlives its tab, and is paused and resumed", async () => {
  const { respond, allow } = turnstile();
  const project = await projectWithProvider({ "survey.yml": SURVEY }, respond);
  const { run } = await project.json("init", "--survey", "survey.yml");
  const ui = await startUi(project);
  let page = await visit(`${ui.url}#/run/${run}`);
  await button(page, "Let a model answer").press("Enter");
  await seen(page, "has not been audited");
  expect(await page.locator(".forecast dl").innerText()).toMatch(
    /Calls\s+\d+\s+Cost\s+\$0\.\d+ to \$0\.\d+\s+Model\s+mock/,
  );
  await expectUsable(page);
  expect(project.provider.requests).toEqual([]);
  allow(3);
  await button(page, "Approve and start").press("Enter");
  await seen(page, "3 of 12 answers");
  await expectUsable(page);
  await page.close();

  allow(2);
  page = await visit(ui.url);
  await page.getByRole("link", { name: /Soup on Mondays.*5 of 12.*Running/ }).click();
  await button(page, "Pause").click();
  await button(page, "Resume").click();
  expect(await project.json("inspect", run)).toMatchObject({ state: "unfinished", valid: 5 });
  allow(1000);
  await button(page, "Approve and start").click();
  await page.getByRole("status").getByText("Done").waitFor();
  await seen(page, "12 of 12 answers");
});

test("a run from the command line appears and updates, and runs are searched", async () => {
  const { respond, allow } = turnstile();
  const tea = SURVEY.replace("Soup on Mondays", "<img src=x onerror=alert(1)> Tea").replace("Fresh soup", "Hot oolong");
  const project = await projectWithProvider({ "soup.yml": SURVEY, "tea.yml": tea }, respond);
  await project.moot("init", "--survey", "tea.yml");
  const page = await visit(`${(await startUi(project)).url}#/runs`);
  await seen(page, "<img src=x onerror=alert(1)> Tea");
  const running = project.moot("run", "--survey", "soup.yml");
  await page.getByRole("link", { name: /Soup on Mondays.*Running/ }).click();
  await seen(page, "To pause it, stop it there.");
  allow(1000);
  await seen(page, "12 of 12 answers");
  expect((await running).code).toBe(0);
  await page.goBack();
  await page.getByRole("searchbox").fill("OOLONG subscribe");
  const titles = () => page.locator(".run-list strong").allInnerTexts();
  await vi.waitFor(async () => expect(await titles()).toEqual(["<img src=x onerror=alert(1)> Tea"]), 30_000);
  await page.reload();
  expect(await page.getByRole("searchbox").inputValue()).toBe("OOLONG subscribe");
  await seen(page, "Waiting");
  await expectUsable(page);
});

test("a model is downloaded only after a yes, with a progress bar", async () => {
  const weights = Buffer.alloc(4_000_000);
  const lfs = { oid: createHash("sha256").update(weights).digest("hex") };
  const downloads = [];
  const hub = createServer((request, response) => {
    if (request.url.startsWith("/api/"))
      return response.end(JSON.stringify([{ type: "file", path: "tiny.gguf", size: weights.length, lfs }]));
    downloads.push(request.url);
    response.writeHead(200, { "content-length": weights.length }).write(weights.subarray(0, 2_000_000));
  });
  await new Promise((resolve) => hub.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void hub.close().closeAllConnections());
  const project = scratchProject({ "survey.yml": SURVEY });
  Object.assign(project.env, { HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`, MOOT_LOCAL_GPU: "off" });
  fs.mkdirSync(runtimeOf(project.context).folder, { recursive: true });
  const { run } = await project.json("init", "--survey", "survey.yml");
  const page = await visit(`${(await startUi(project)).url}#/run/${run}`);
  const approve = async () => {
    await button(page, "Let a model answer").click();
    await page.getByLabel("Who answers").selectOption("local");
    await page.getByLabel("Model", { exact: true }).fill("acme/tiny");
    await page.locator(".forecast").getByText("acme/tiny").waitFor();
    await button(page, "Approve and start").click();
    await seen(page, /Download acme\/tiny \(4 MB/);
  };
  await approve();
  await expectUsable(page);
  await button(page, "No").click();
  await button(page, "Go back").click();
  expect(downloads).toEqual([]);
  await approve();
  await button(page, "Yes, go ahead").click();
  await page.getByRole("progressbar", { name: /2 of 4 MB/ }).waitFor();
  await expectUsable(page);
  await button(page, "Cancel").click();
  await button(page, "Go back").waitFor();
});
