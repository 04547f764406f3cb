import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { answers } from "../../src/operations/answers.ts";
import { ask } from "../../src/operations/ask.ts";
import { readActions } from "../../src/ui/actions/read.ts";
import { FILES, RUNS } from "../render/runs.ts";
import { scratchProject } from "../support/project.ts";
import { PRICES, runSoup, SOUP_FILES, soupBackend, VERSIONS } from "../support/soup.ts";

const LISTS = ["by", "where", "option"];

function inputOf(link) {
  const query = new URLSearchParams(link.getAttribute("href").split("?")[1]);
  query.delete("open");
  return Object.fromEntries(
    [...query.keys()].map((key) => [key, LISTS.includes(key) ? query.getAll(key) : query.get(key)]),
  );
}

/** What a figure's text says of its answers. */
function claimOf(text) {
  const [, total, of] = /(\d+) of (\d+)/.exec(text) ?? /\((\d+) answers?\)/.exec(text) ?? /^(\d+)$/.exec(text) ?? [];
  const [, percent] = /(?<!under |over |[\d.])([\d.]+)%/.exec(text.replace(/\(.* to .*\)/, "")) ?? [];
  return { total, of, percent };
}

const isAverage = (cell) =>
  /average|promoter/.test(
    cell.closest("table").querySelectorAll("thead th")[[...cell.parentNode.children].indexOf(cell)].textContent,
  );

/** Follows every figure of a report to its answers. Gives the kinds of filter that were seen. */
async function expectFiguresToAgree(context, run, cut = {}) {
  const { document } = parseHTML(`<div>${(await readActions.report({ run, ...cut }, context)).html.markup}</div>`);
  const links = [...document.querySelectorAll('a[href*="open=answers"]')];
  const inText = new Set(links.filter((link) => !link.closest("svg")).map((link) => link.getAttribute("href")));
  const seen = new Set();
  let checked = 0;
  for (const link of links) {
    const input = inputOf(link);
    expect(input).toMatchObject(cut);
    if (link.closest("svg")) {
      if (input.option?.length)
        expect(inText, "the keyboard has no way to this bar").toContain(link.getAttribute("href"));
      continue;
    }
    const page = await answers({ run, ...input }, context);
    const cell = link.closest("td");
    const text =
      cell && !isAverage(cell) ? link.textContent : link.closest(".counted")?.querySelector("strong").textContent;
    const { total, of, percent } = claimOf(text ?? "");
    const where = `${text} at ${JSON.stringify(input)}`;
    if (total) expect(page.total, where).toBe(Number(total));
    if (of) expect(page.of, where).toBe(Number(of));
    if (percent) expect(Math.abs(100 * page.share - Number(percent)), where).toBeLessThan(0.5001);
    if (total || percent) checked += 1;
    for (const key of Object.keys(input)) seen.add(key);
  }
  expect(checked).toBeGreaterThan(2);
  return [...seen];
}

const SURVEYS = [
  ["plain", {}, ["option", "theme", "group"]],
  ["with versions", { variants: VERSIONS }, ["variant", "paired", "theme"]],
  ["with prices", { ladder: PRICES }, ["variant", "paired"]],
  ["with both", { variants: VERSIONS, ladder: PRICES }, ["variant", "price", "paired"]],
];

test.for(["votes", "shares"].flatMap((method) => SURVEYS.map((survey) => [method, ...survey])))(
  "every figure of a survey by %s, %s, agrees with the answers behind it",
  async ([method, , more, filters]) => {
    const project = scratchProject(SOUP_FILES);
    const context = { ...project.context, backend: soupBackend };
    const run = await runSoup(project, { method, ...more });
    await ask(
      { run, question: "Which day?", option: ["Monday", "Friday"], where: ["buys=no"], approved: true },
      context,
    );
    expect(await expectFiguresToAgree(context, run)).toEqual(expect.arrayContaining(filters));
    await expectFiguresToAgree(context, run, {
      by: [method === "votes" ? "answer.adds" : "age"],
      where: ["area=north"],
    });
  },
);

test.for(["themed", "variants", "sharesLadder", "jury", "juryVariants", "mixed", "partial", "hostileShares"])(
  "every figure of the run %s agrees with the answers behind it",
  async (name) => {
    const { context } = scratchProject(FILES);
    await expectFiguresToAgree(context, await RUNS[name](context));
  },
);

test("every filter and grouping that is offered can be counted", async () => {
  const project = scratchProject(SOUP_FILES);
  const run = await runSoup(project);
  const { facets } = await readActions.choices({ run }, project.context);
  expect(facets.map(({ label }) => label).slice(0, 4)).toEqual(["Age", "Area", "Income", "Would you buy it?"]);
  const { total: all } = await answers({ run }, project.context);
  for (const { field, values } of facets) {
    const cut = { run, by: [field], where: [values[0].where] };
    const { total, about } = await answers(cut, project.context);
    expect(total, field).toBeGreaterThan(0);
    expect(total, field).toBeLessThan(all);
    if (field === "income") expect(about).toContain("whose income is “$25,000 or more”,");
  }
});
