import { expect, test } from "vitest";
import { councilProject, notes } from "../../kinds/council/support.ts";
import { FLAGS, itemsProject, tickets, voteOn } from "../../kinds/items/support.ts";
import { PITCH, POPULATION, populationProject } from "../../kinds/poll/panel.ts";
import { BUG, claim, finding, repo, stats } from "../../kinds/review/support.ts";
import { startHeldFanout } from "../../nexus/support.ts";
import { startProvider } from "../../support/provider.ts";
import { on } from "../../support/study.ts";
import { startUi } from "../../support/ui.ts";
import { expectUsable, useBrowser } from "../support/browser.ts";

const visit = useBrowser();
const link = (page, name) => page.getByRole("link", { name }).first();
const picker = (page, name) => page.getByRole("combobox", { name });
const seen = (page, text) => page.getByText(text).first().waitFor();
const open = async (project, address) => visit(`${(await startUi(project)).url}#/${address}`);

test("two runs are picked and compared, and Back undoes a pick", async () => {
  const project = await populationProject(({ pitch, budget }) => ({ buys: budget > (pitch === "freedom" ? 20 : 160) }));
  const [a, b, other] = await Promise.all(
    [PITCH, ["--context", "pitch=warm.md"], [...PITCH, "--seed", 4]].map(
      async (more) => (await project.run(POPULATION, "--n", 20, more)).run,
    ),
  );
  const page = await open(project, "compare");
  await picker(page, "Run A").selectOption(other);
  await seen(page, "No other run pairs with this one.");
  await picker(page, "Run A").selectOption(a);
  await picker(page, "Run B").selectOption(b);
  await seen(page, "“Run B” wins");
  await expectUsable(page);
  await picker(page, "Run A").selectOption(other);
  await seen(page, "have different cards");
  await expectUsable(page);
  await page.goBack();
  await seen(page, "“Run B” wins");
});

test("Compare offers a copy's original, and says why a run with versions has no partner", async () => {
  const project = await populationProject();
  const runOf = async (more) => (await project.run(POPULATION, "--n", 6, more)).run;
  const original = await runOf(PITCH);
  const copy = await runOf(["--context", "pitch=warm.md"]);
  const both = await runOf(["--variant", "pitch=plain.md", "--variant", "pitch=warm.md"]);
  const page = await open(project, `run/${both}`);
  await page.getByRole("region", { name: "Progress" }).getByRole("link", { name: "Compare" }).click();
  await seen(page, "several versions or prices");
  await picker(page, "Run A").selectOption(copy);
  await seen(page, "Run B showed plain.md");
  expect(await picker(page, "Run B").inputValue()).toBe(original);
});

test("a council's rounds fill in, and lead to what a member was sent", async () => {
  let release = () => {};
  const held = new Promise((resolve) => (release = resolve));
  const project = await councilProject(async ({ agent, round }) => {
    const isMover = agent === "product-manager" && round === 2;
    if (isMover) await held;
    return notes(isMover ? "Ship" : "Defer", { reasoning: ["<b>Churn</b> is unknown."], risks: ["Support grows."] });
  });
  const agents = "product-manager,principal-engineer,product-designer";
  project.start(["run", 2, "Ship it?", "--agents", agents, "--resolve", "off", ...project.backend]);
  await expect.poll(() => project.requests.length, { timeout: 60_000 }).toBe(6);
  const page = await open(project, "run/latest/rounds");
  await seen(page, "Thinking…");
  await page.getByText("Its points (2)").first().click();
  await expectUsable(page);
  release();
  await seen(page, "Changed its mind, from Defer");
  await seen(page, "<b>Churn</b> is unknown.");
  await expectUsable(page);
  await link(page, "What it was sent").click();
  await page.getByText("What was sent").click();
  await seen(page, "# Round 1");
});

test("a review's findings are filtered, and one is dismissed", async () => {
  const other = "name = name.slice(1);";
  const project = await repo(undefined, { "stats.js": stats(BUG, { other: `  ${other}\n` }) });
  const slight = claim({ line: 11, quote: other, severity: "low", title: "The first letter is lost" });
  project.model.review = finding(slight, claim());
  project.model.check = ({ user }) => (user.includes(slight.title) ? "refuted" : "confirmed");
  await project.review();
  const page = await open(project, "run/latest/findings");
  expect(await page.locator("mark").first().textContent()).toContain(BUG);
  await expectUsable(page);
  await link(page, "Refuted 1").click();
  await expect.poll(() => page.locator("article h2").allTextContents()).toEqual([slight.title]);
  await page.goBack();
  await page.getByRole("button", { name: "Dismiss…" }).click();
  await page.getByLabel("Why is it no defect?").fill("No caller passes an empty list.");
  await expectUsable(page);
  await page.getByRole("button", { name: "Dismiss", exact: true }).click();
  await link(page, "Dismissed 1").waitFor();
  expect(project.read(".moot/dismissed.yml")).toContain("No caller passes an empty list.");
});

test("a jury's items are paged and filtered, and the address holds the place", async () => {
  const project = itemsProject({ "items.json": tickets(50) });
  await project.moot("run", FLAGS, "--all", "--approved", on(await startProvider(voteOn), "mock"));
  const page = await open(project, "run/latest/items");
  await link(page, "Disputed 25").click();
  await seen(page, "1 to 20 of 25");
  await link(page, "Next").click();
  await page.reload();
  await seen(page, "Ticket number 41.");
  await expectUsable(page);
  await link(page, "Item T41").click();
  await seen(page, "What was sent");
});

test("a fan-out's tasks move on by themselves, and show what a failed check printed", async () => {
  const { project, done } = startHeldFanout('throw new Error("b broke");');
  await expect.poll(() => project.calls().length, { timeout: 60_000 }).toBe(2);
  const page = await open(project, "run/latest/tasks");
  await link(page, "At work 2").waitFor();
  project.write("../go", "");
  await done;
  await link(page, "Failed 1").waitFor();
  await seen(page, "Changed src/a.js");
  await seen(page, "Error: b broke");
  await expectUsable(page);
});
