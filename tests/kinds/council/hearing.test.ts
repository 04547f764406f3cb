import path from "node:path";
import { expect, test } from "vitest";
import { councilProject, notes } from "./support.ts";

const ROSTER = ["product-manager", "product-engineer", "product-designer", "busy-operator", "skeptical-buyer"];

/** One round with these answers, as the terminal, synthesis.md and the report show it. */
async function runRound(...answers) {
  const project = await councilProject(({ agent }) => answers[ROSTER.indexOf(agent)]);
  const agents = ROSTER.slice(0, answers.length).join();
  const { out } = await project.run(1, "Launch?", "--agents", agents, "--decision", "Go / Wait");
  await project.moot("report", "latest");
  const { synthesis, path: file } = await project.json("tally", "latest");
  const pages = [file, path.join(path.dirname(file), "report.html")].map((page) => project.read(page));
  return { project, synthesis, terminal: out, pages };
}

test("every agent's recommendation and reasons are shown, on either side", async () => {
  const answers = [
    notes("Go", { recommendation: "Only once backups work", reasoning: ["Restores were never tried"] }),
    notes("Go", { recommendation: "Only in one region", reasoning: ["Restores were never tried out"] }),
    notes("Go", { recommendation: "Write the announcement", confidence: "high" }),
    notes("Wait", { recommendation: "Hire first", reasoning: ["Nobody is on call", "Refunds fail", "Logs fill up"] }),
    notes("Wait", { recommendation: "Ask a lawyer", reasoning: ["The terms are stale", "Consent is assumed"] }),
  ];
  const { synthesis, terminal, pages } = await runRound(...answers);
  expect(synthesis.positions.map(({ agent }) => ROSTER.indexOf(agent))).toEqual([2, 0, 1, 3, 4]);
  for (const text of [terminal, ...pages]) {
    for (const words of answers.flatMap((answer) => [answer.recommendation, ...answer.reasoning]))
      expect(text).toContain(words);
    expect(text).toMatch(/Only in one region.*Dissent.*Hire first/s);
  }
});

test("a wording that was merged into another can still be read", async () => {
  const said = {
    risks: ["Refunds could swamp the billing team", "The billing team may be swamped by refunds"],
    objections: ["Waiting hands the market to rivals", "Rivals take the market while we are waiting"],
    openQuestions: ["What is the weekly signup rate", "Which signup rate do we see weekly"],
  };
  const answer = (i) => notes("Wait", Object.fromEntries(Object.entries(said).map(([key, two]) => [key, [two[i]]])));
  const { synthesis, pages } = await runRound(answer(0), answer(1));
  expect([synthesis.risks, synthesis.objections, synthesis.questions].map(({ length }) => length)).toEqual([1, 1, 1]);
  for (const page of pages) for (const wording of Object.values(said).flat()) expect(page).toContain(wording);
});

test("no model is asked for its reasoning, yet either name is read, and kept as reasoning", async () => {
  const { project, synthesis } = await runRound(
    notes("Go", { reasoning: undefined, keyPoints: ["Demand is proven"] }),
    notes("Go", { reasoning: ["Costs are low"] }),
  );
  expect(project.requests).toHaveLength(2);
  expect(synthesis.reasoning.map(({ text }) => text)).toEqual(["Demand is proven", "Costs are low"]);
  const { jobs } = await project.json("show", "latest", ROSTER[0]);
  expect(jobs[0].exchanges[0].attempt.answer).toEqual(notes("Go", { reasoning: ["Demand is proven"] }));
  const { out } = await project.moot("export", "latest");
  expect(out).toMatch(/,reasoning,.*Demand is proven/s);

  await project.run(2, "Launch?", "--agents", ROSTER.slice(0, 2).join());
  expect(project.sent(ROSTER[0], 2)).toHaveLength(1);
  for (const { system, user, body } of project.requests) {
    expect(JSON.stringify([system, user, body.response_format])).not.toMatch(/reasoning/i);
  }
});

test("an answer with neither name is asked again for the one that it was told", async () => {
  const { synthesis } = await runRound(notes("Go"), notes("Go"), notes("Go", { reasoning: undefined }));
  expect(synthesis.failed).toMatchObject([{ reason: expect.stringContaining('"keyPoints" is missing') }]);
});
