import fs from "node:fs";
import { expect, test } from "vitest";
import { run } from "../../../src/operations/run.ts";
import { RUNS } from "../../render/runs.ts";
import { SOUP_FILES, soupAnswer, soupInput } from "../../support/soup.ts";
import { answerOf, panel, panelProject } from "../../support/study.ts";
import { projectWithProvider, startUi } from "../../support/ui.ts";
import { expectUsable, useBrowser } from "../support/browser.ts";

const open = useBrowser();

const respond = ({ schema, system, user }) => ({ answer: soupAnswer(schema, `${system}\n\n${user}`) });

async function openSoup(rest = "") {
  const project = await projectWithProvider(SOUP_FILES, respond);
  const { run: id } = await run({ ...soupInput(project), themes: false }, project.context);
  const page = await open(`${(await startUi(project)).url}#/run/${id}${rest}`);
  return { project, page };
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return fs.readFileSync(await download.path(), "utf8");
}

async function approve(page) {
  await page.getByRole("button", { name: "Approve and start" }).click();
}

test("a cut, a bar's answers and a card each have an address", async () => {
  const { page } = await openSoup();
  await page.getByLabel("Group by").selectOption("Age");
  await page.getByLabel("Filter by").selectOption("Area");
  await page.getByLabel("Is", { exact: true }).selectOption("north");
  await page.getByText("Only 32 of the 48").waitFor();
  await expectUsable(page);

  await page.locator('svg.wide a[href*="question=buys&option=no"]').first().click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText(/whose area is “north”, \d+ of 32 simulated respondents .* said “no”/).waitFor();
  await page.reload();
  await dialog.getByText("<b>Who</b> cooks").first().waitFor();
  await expectUsable(page);

  await dialog
    .getByRole("link", { name: /^R\d+$/ })
    .first()
    .click();
  await page.getByText("What was sent", { exact: true }).click();
  await page.getByText("Secret soup at your desk.").waitFor();
  await expectUsable(page);
  await page.goBack();
  await dialog.waitFor();
  await page.keyboard.press("Escape");
  await page.waitForURL(/\?by=age&where=area%3Dnorth$/);

  await page.getByRole("button", { name: /Remove the filter/ }).click();
  await page.getByRole("link", { name: "Answers", exact: true }).click();
  await page.getByRole("link", { name: "Next" }).press("Enter");
  await page.getByText("21 to 40 of 48").waitFor();
  expect(await page.locator(".answers > li a").first().textContent()).toBe("R021");
});

test("answers are sorted into themes, and some are asked a follow-up", async () => {
  const { page } = await openSoup();
  await page.getByRole("link", { name: "Sort into themes" }).click();
  await approve(page);
  const theme = page.locator(".counted", { hasText: "It costs too much" }).first();
  const figure = await theme.locator("strong").textContent();
  await theme.getByRole("link").press("Enter");
  await page.getByRole("dialog").getByText(figure.replace(" (", " answers (")).waitFor();
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Ask a follow-up" }).click();
  await page.getByLabel("Question").fill("Which day suits you?");
  await page.getByLabel("How they answer").selectOption("Choose one");
  await page.getByRole("button", { name: "Continue" }).click();
  await page.getByText("Give two options or more.").waitFor();
  await page.getByLabel("Options").fill("Monday\nFriday");
  await page.getByLabel("Whom to ask").selectOption("Area");
  await page.getByLabel("Is", { exact: true }).selectOption("south");
  await expectUsable(page);
  await page.getByRole("button", { name: "Continue" }).click();
  await approve(page);
  await page.getByText("of those whose area is “south”. Answered by 16 simulated respondents.").waitFor();
});

test("a filter takes several values, and each can be removed", async () => {
  const { page } = await openSoup();
  await page.getByLabel("Filter by").selectOption("Where is lunch from?");
  await page.getByLabel("Is", { exact: true }).selectOption("Shop, or café");
  await page.getByRole("button", { name: /Remove the filter.*Shop/ }).waitFor();
  await page.getByLabel("Is", { exact: true }).selectOption("Home");
  await page.getByText(/Only \d+ of the 48.*Shop, or café.*Home/).waitFor();
  await page.getByRole("button", { name: /Remove the filter.*Shop/ }).click();
  await page.waitForURL(/where=answer.lunch%3DHome$/);
});

test("a council's member is asked a follow-up", async () => {
  const project = await projectWithProvider();
  const id = await RUNS.council(project.context);
  const page = await open(`${(await startUi(project)).url}#/run/${id}?open=ask`);
  await page.getByLabel("Question").fill("What would settle it?");
  await page.getByLabel("Whom to ask").selectOption("Final stance");
  await page.getByLabel("Is", { exact: true }).selectOption("Defer");
  await page.getByRole("button", { name: "Continue" }).click();
  await page.getByLabel("Who answers").selectOption("mock");
  await approve(page);
  await page.locator(".whole-report").getByText("Because of what it costs").waitFor();
  expect(project.provider.requests).toHaveLength(1);
});

test("real answers go in by a sheet, and the report and data come out", async () => {
  const { page } = await openSoup("?open=calibrate");
  await page.getByLabel("How many people").fill("20");
  const sheet = await downloaded(page, "Download the sheet");
  await expectUsable(page);
  const buffer = Buffer.from(sheet.replace(/,(?=\r?\n)/g, ",yes"));
  await page.getByLabel("The filled sheet").setInputFiles({ name: "filled.csv", mimeType: "text/csv", buffer });
  await page.getByRole("link", { name: "Done" }).click();
  await page.getByRole("heading", { name: "Beside real people" }).waitFor();

  await page.getByRole("link", { name: "Download" }).click();
  expect(await downloaded(page, "Download the report")).not.toContain("Secret soup");
  await page.getByLabel("Include the material").check();
  expect(await downloaded(page, "Download the report")).toContain("Secret soup");
  expect((await downloaded(page, "JSON Lines")).trim().split("\n")).toHaveLength(48);
});

test("the report fills in as a host answers, and keeps its folds, focus and place", async () => {
  const project = panelProject();
  const { run: id } = await project.json("init", ...panel(6));
  const page = await open(`${(await startUi(project)).url}#/run/${id}`);
  await page.getByText("No answers yet.").waitFor();
  project.answer(id, "S001", answerOf("S001"));
  await page.getByText("The figures as a table").first().click();
  const link = page.locator("details[open] td a").first();
  await link.focus();
  const top = async () => Math.round((await link.boundingBox()).y);
  const before = await top();

  project.answer(id, "S003", answerOf("S003"));
  await page.getByText("1 of 2 simulated respondents").waitFor();
  expect(await page.locator("details[open] :focus").textContent()).toBe("1");
  expect(Math.abs((await top()) - before)).toBeLessThan(3);
});
