import { expect, test } from "vitest";
import { parse } from "yaml";
import { png } from "../../support/pictures.ts";
import { projectWithProvider, startUi } from "../../support/ui.ts";
import { expectUsable, useBrowser } from "../support/browser.ts";

const openPage = useBrowser();

async function start(address, files = {}) {
  const project = await projectWithProvider(files);
  const { url } = await startUi(project);
  const page = await openPage(url + address);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const field = (name) => page.getByLabel(name, { exact: true });
  async function pick(name, ...files) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(name).click()]);
    await chooser.setFiles(
      files.map(([file, bytes]) => ({ name: file, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) })),
    );
  }
  async function run() {
    await button("Run…").click();
    await button("Approve and start").click();
    await page.waitForURL(/#\/run\//);
  }
  return { ...project, page, button, field, pick, run, sent: () => JSON.stringify(project.provider.requests) };
}

test("a newcomer pastes a pitch, reloads, previews it and runs it", async () => {
  const { page, button, field, run, sent } = await start("#/studies");
  await page.getByText("None yet.").waitFor();
  await expectUsable(page);
  await page.getByRole("link", { name: /Test an offer/ }).click();
  await button("Run…").click();
  await page.locator("textarea[aria-invalid=true]:focus").waitFor();
  await page.keyboard.insertText("Soup <b>by post</b>");
  await page.getByText("Draft kept").waitFor();
  await page.getByText("This must not be empty.").waitFor({ state: "detached" });
  await page.reload();
  expect(await field("Your pitch").inputValue()).toBe("Soup <b>by post</b>");
  await button("Preview").click();
  expect(await page.locator(".told").last().textContent()).toContain("Soup <b>by post</b>");
  await expectUsable(page);
  await page.goBack();
  await run();
  await expect.poll(sent, { timeout: 30_000 }).toContain("Soup <b>by post</b>");
});

test("files, prices, a list and questions end up in the saved survey", async () => {
  const { page, button, field, pick, read } = await start("#/studies/example");
  await pick("Add files", ["ad.png", png()], ["deck.pdf", "not one"]);
  await page.getByText("deck.pdf is damaged").waitFor();
  await page.locator("img.thumbnail").waitFor();
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["Free delivery"], "terms.txt"));
    document.querySelector(".drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await page.getByText("Free delivery").waitFor();
  await pick("Upload a customer list", ["list.csv", "Email,Plan\na@example.com,Pro\nb@example.com,Pro"]);
  await button("Try several prices").click();
  await field("Price 1").fill("$9");
  await field("Price 2").fill("nine");
  await page.getByText('"nine" is not a price').waitFor();
  await expectUsable(page);
  await field("Price 2").fill("$12");

  await button("Move question 3 up").press("Enter");
  await page.locator("[aria-label='Move question 2 up']:focus").waitFor();
  await button("Delete question 1").click();
  await page.getByText("Choose an earlier question").waitFor();
  await button("Undo").click();
  await button("Duplicate question 3").click();
  await field("Question 4").fill("And the jars?");
  const added = page.locator(".editor-question").nth(3);
  await added.getByRole("button", { name: "Ask only some" }).click();
  await added.getByRole("checkbox", { name: "Fair" }).check();
  await page.locator(".editor-question").nth(2).getByLabel("Option 3", { exact: true }).fill("So-so");
  await page.locator(".editor-question").nth(2).getByRole("button", { name: "Lead with this" }).click();
  await button("Save").click();
  const file = (await page.getByText(/^Saved as/).textContent()).replace("Saved as ", "");
  expect(parse(read(file))).toMatchObject({
    show: { picture: "ad.png", document: "terms.txt" },
    population: { file: "list.csv", columns: ["Plan"] },
    n: 2,
    ladder: { price: ["$9", "$12"] },
    primary: "value",
    questions: [
      { id: "tries" },
      { id: "appeal" },
      { id: "value" },
      { ask: "And the jars?", if: { value: ["So-so"] } },
      { id: "change" },
    ],
  });
});

test("Add files shows a file to every version, and a cap needs a known price", async () => {
  const { page, button, field, pick, read } = await start("#/studies/example");
  await button("Add a version").click();
  await pick("Add files", ["ad.png", png()]);
  await page.locator("img.thumbnail").waitFor();
  await field("Text of version 3").fill("Stew by post.");
  await pick("Upload a customer list", ["list.csv", "Name,Plan,Seats\nAl,Pro,1\nBo,Pro,4\nTotal,,"]);
  await page.getByText("2 people", { exact: true }).waitFor();
  expect(await field("Audience").getAttribute("placeholder")).toBe("People in similar circumstances");
  await button("Run…").click();
  await field("Spend at most, in US dollars").fill("5");
  await field("Model").fill("unheard-of");
  await page.getByText("No price is known for this model").waitFor();
  expect(await button("Approve and start").isDisabled()).toBe(true);
  expect(
    (await field("Who answers").locator("option").allTextContents()).filter((text) => /mock/.test(text)),
  ).toHaveLength(1);
  await expectUsable(page);
  const file = (await page.getByText(/^Saved as/).textContent()).replace("Saved as ", "");
  expect(parse(read(file)).show).toEqual({ picture: "ad.png" });
});

test("a file that changed on disk is not overwritten, and Back passes over the address that opened it", async () => {
  const survey = "title: Ours\nquestions: [{ id: a, ask: Buy?, type: yesno }]\n";
  const { page, button, field, write, read } = await start("#/studies", { "s.yml": survey });
  await page.getByRole("link", { name: "Ours" }).click();
  await field("Audience").fill("Cyclists");
  write("s.yml", survey.replace("Buy?", "Rent?"));
  await button("Save").click();
  await button("Drop my edits and load the file").click();
  await expect.poll(() => field("Question 1").inputValue(), { timeout: 30_000 }).toBe("Rent?");
  expect(read("s.yml")).not.toContain("Cyclists");
  await page.goBack();
  await page.getByText("Saved in this project").waitFor();
});

test("a council is a question, roles and documents", async () => {
  const { page, button, field, pick, run, sent } = await start("#/studies/council");
  await field("Your question").fill("Add a free plan?");
  await button("Run…").click();
  await page.getByText("Choose 2 to 5 roles.").waitFor();
  await field("Start from a team").selectOption("product-triad");
  await pick("Add files", ["costs.md", "Hosting is dear"]);
  await page.getByText("Hosting is dear").waitFor();
  await button("Add text").click();
  await field("Document 2").fill("Rivals are free");
  await expectUsable(page);
  await run();
  await expect.poll(sent, { timeout: 30_000 }).toMatch(/Hosting is dear.*Rivals are free/);
});

test("a scale's ticks do not outlast the retyping of their options", async () => {
  const { page } = await start("#/studies/example");
  const question = page.locator(".editor-question").first();
  const second = page.locator(".editor-question").nth(1);
  await page.getByLabel("Type of question 1", { exact: true }).selectOption("scale");
  await second.getByRole("button", { name: "Ask only some" }).click();
  await second.locator(".condition").getByRole("checkbox").first().check();
  const ticks = question.getByLabel("Counts as yes");
  for (const place of [3, 4]) await ticks.nth(place).check();
  for (const [i, text] of ["Definitely", "Probably", "Maybe", "Probably not", "Definitely not"].entries())
    await question.getByLabel(`Option ${i + 1}`, { exact: true }).fill(text);
  await question.getByText("the ticks are cleared").waitFor();
  await question.getByText("Yes is now “Definitely” or “Probably”.").waitFor();
  await question.getByText(/Who is asked question \d+ depends on an option/).waitFor();
  expect(await ticks.evaluateAll((all) => all.filter((tick) => tick.checked).length)).toBe(0);
  await expectUsable(page);
});
