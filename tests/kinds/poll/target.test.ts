import { expect, test } from "vitest";
import { PITCH, POPULATION, populationProject } from "./panel.ts";

const TARGET = "Beekeepers with {{card.budget}} hives";
const OWN = ["--profile", "profile.json", "--n", 2];

async function withTarget() {
  const project = await populationProject();
  project.write("profile.json", { ...JSON.parse(project.read("profile.json")), target: TARGET });
  const firstBrief = async (...flags) => {
    const { run, notes } = await project.json("init", ...flags);
    const [{ brief }] = (await project.json("briefs", run)).briefs;
    return { notes: notes.join("\n"), brief: project.read(brief) };
  };
  return { ...project, firstBrief };
}

test.each([
  ["buyer-panel", "pitch"],
  ["reader-panel", "page"],
])("%s tells each unit the target, as it is written", async (preset, context) => {
  const { firstBrief } = await withTarget();
  const flags = ["--preset", preset, "--context", `${context}=plain.md`];
  expect((await firstBrief(flags, OWN)).brief).toContain(TARGET);
  expect((await firstBrief(flags, POPULATION, "--n", 2)).brief).not.toMatch(/people\.csv|\{\{|undefined/);
});

test("a scaffolded panel sends its target, also once that is edited", async () => {
  const { moot, read, write, firstBrief } = await withTarget();
  await moot("new", "panel", "--defaults", "--name", "mine", "--audience", "Lock keepers");
  write("mine/profile.yml", read("mine/profile.yml").replace("target: Lock keepers", "target: Ferry pilots"));
  const { brief } = await firstBrief(
    "--definition",
    "mine/definition.yml",
    "--profile",
    "mine/profile.yml",
    "--n",
    2,
    PITCH,
  );
  expect(brief).toContain("Ferry pilots");
  expect(brief).not.toContain("Lock keepers");
});

test("a template of one's own can send the target, and one that does not is flagged", async () => {
  const { firstBrief, study, run, provider, read, write, moot } = await withTarget();
  expect((await firstBrief(study, OWN, PITCH)).notes).toContain("{{target}}");
  expect((await moot("tally", "latest")).out).toContain("no brief holds it");
  write("brief.md", `${read("brief.md")}\nAmong: {{target}}`);
  expect((await run(OWN, PITCH)).tally.audience).toMatchObject({ text: TARGET, sent: true });
  expect(provider.requests[0].user).toContain(`Among: ${TARGET}`);
  expect((await firstBrief(study, POPULATION, "--n", 2, PITCH)).notes).toContain("No profile gives a target");
});

test("a survey of a list is not warned of a placeholder that its writer never saw", async () => {
  const { firstBrief, write } = await withTarget();
  write("survey.json", { questions: [{ id: "buys", ask: "Would you buy it?", type: "yesno" }] });
  expect((await firstBrief("--survey", "survey.json", POPULATION, "--n", 2)).notes).not.toContain("target");
});
