import { expect } from "vitest";
import { scratchProject } from "../../support/project.ts";
import { startProvider } from "../../support/provider.ts";
import { on } from "../../support/study.ts";
import { definition } from "./tally/poll.ts";

/** Person k is in row k + 2, and has the budget k. */
const people = Array.from({ length: 200 }, (_, k) => `p${k}@example.org,${k % 2 ? "city" : "country"},${k}`);

export const POPULATION = ["--population", "people.csv", "--columns", "segment,budget"];
export const PITCH = ["--context", "pitch=plain.md"];
export const variants = (...files) => files.flatMap((file) => ["--variant", `pitch=${file}`]);

/** A project whose model is `decide({ budget, pitch, price, request })`. */
export async function populationProject(decide = ({ budget }) => ({ buys: budget >= 100 }), change = {}) {
  const project = scratchProject({
    "panel.json": { ...definition, brief: { ...definition.brief, optional: { price: "0" } }, ...change },
    "brief.md":
      "You live in the {{card.segment}} with a budget of {{card.budget}}.\n{{context.pitch}}\nPrice: {{context.price}}",
    "people.csv": `email,segment,budget\n${people.join("\n")}\n`,
    "profile.json": {
      schemaVersion: 1,
      dimensions: [{ name: "segment", values: ["city", "country"].map((value) => ({ value, share: 0.5 })) }],
      ranges: { budget: [0, 199] },
    },
    "plain.md": "Pitch: a bicycle.",
    "warm.md": "Pitch: freedom.",
    "loud.md": "Pitch: BUY NOW.",
  });
  const provider = await startProvider((request) => {
    const brief = request.system + request.user;
    const [budget, price] = [/budget of (\d+)/, /Price: ([\d.]+)/].map((pattern) => Number(pattern.exec(brief)[1]));
    return { answer: decide({ budget, price, pitch: /Pitch: (.*)\./.exec(brief)[1], request }) };
  });
  const study = ["--definition", "panel.json", "--seed", 3, "--approved"];
  const run = async (...args) => {
    const result = await project.json("run", study, on(provider, "mock"), ...args);
    expect(result.error).toBeUndefined();
    return result;
  };
  return { ...project, provider, study, run };
}
