import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { PITCH, POPULATION, populationProject, variants } from "../kinds/poll/panel.ts";

const answer = {
  fields: {
    buys: { type: "boolean", description: "Will you order?" },
    motive: { type: "enum", values: ["cost", "time"], description: "What matters most?" },
    score: { type: "integer", description: "How keen are you?" },
  },
};
const reply = ({ budget }) => ({ buys: true, motive: "time", score: budget % 5 });

async function header({ json, read }, part = "header") {
  const { document } = parseHTML(read((await json("report", "latest")).path));
  return document.querySelector(part).textContent;
}

const questionsIn = (text) =>
  Object.keys(answer.fields).filter((name) => text.includes(answer.fields[name].description));

test.each([
  [{ counts: ["motive"], numbers: ["score"] }, reply, "motive"],
  [{ counts: ["motive"], numbers: ["score"], primary: "score" }, reply, "score"],
  [{ rate: "buys", numbers: ["score"] }, () => ({ score: 2 }), "score"],
])("the headline names the question of its own field, and no other: %j", async (tally, decide, field) => {
  const project = await populationProject(decide, { answer, tally });
  await project.run(POPULATION, "--n", 4, PITCH);
  expect(questionsIn((await project.json("report", "latest")).finding)).toEqual([field]);
  expect(questionsIn(await header(project, ".finding"))).toEqual([field]);
});

test("real answers to another question leave the leading one its range and its warning", async () => {
  const project = await populationProject(reply, { answer, tally: { rate: "buys", numbers: ["score"] } });
  const { run } = await project.run(POPULATION, "--n", 8, PITCH);
  project.write("real.csv", "id,score\nR001,1\nR002,2\nR003,4");
  await project.json("calibrate", run, "--real", "real.csv", "--field", "score");
  expect(await header(project)).toMatch(/Simulated only: 8 of 8.*could give 68% to 100%.*missed real purchase rates/s);
});

test.each([
  ["one pitch", PITCH, []],
  ["variants", variants("plain.md", "warm.md"), ["--variant", "warm.md"]],
])("the corrected figure comes first in the report and the tally of %s", async (_, shown, flags) => {
  const project = await populationProject(reply, { answer, tally: { rate: "buys" } });
  const { run } = await project.run(POPULATION, "--n", 8, shown);
  project.write("real.csv", "id,buys\nR001,yes\nR002,no\nR003,no\nR004,no");
  await project.json("calibrate", run, "--real", "real.csv", flags);
  for (const text of [await header(project), project.readRun(run, "tally.md")])
    expect(/[\d.]+%/.exec(text)[0]).toBe("25%");
});
