import { expect, test } from "vitest";
import { PITCH, POPULATION, populationProject } from "./panel.ts";

const SENTENCE = "Nurses in Berlin, $& {{card.age}} <b>on call</b>";
const AUDIENCE = ["--audience", SENTENCE, "--n", 6];

async function audienceProject() {
  const project = await populationProject();
  const init = async (...flags) => {
    const { run, notes, error } = await project.json("init", ...flags);
    expect(error).toBeUndefined();
    const stored = (file) => JSON.parse(project.read(`.moot/runs/${run}/${file}`));
    const { briefs } = await project.json("briefs", run);
    const texts = briefs.map(({ brief }) => project.read(brief));
    return { notes, texts, manifest: stored("run.json"), cards: stored("cards.json") };
  };
  return { ...project, init };
}

test.each([
  ["buyer-panel", "pitch", ["money", "outlook", "age"]],
  ["b2b-buyer", "pitch", ["budget", "approval", "outlook"]],
  ["reader-panel", "page", ["knowledge", "attention", "attention_note"]],
])("%s tells a sentence to cards that cannot contradict it", async (preset, context, fields) => {
  const { init, moot } = await audienceProject();
  const { texts, cards, manifest } = await init("--preset", preset, "--context", `${context}=plain.md`, AUDIENCE);
  for (const text of texts) expect(text.split(SENTENCE)).toHaveLength(2);
  expect(Object.keys(cards[0])).toEqual(["id", ...fields]);
  expect(JSON.stringify(cards.map(({ id, ...traits }) => traits))).not.toMatch(/\d/);
  expect(manifest.audience).toEqual({ text: SENTENCE, stock: false, sent: true });
  expect((await moot("tally", "latest")).out).toContain(`Audience: ${SENTENCE}.`);
  expect((await init(manifest.arguments)).cards).toEqual(cards);
});

test.each([[POPULATION], [["--profile", "profile.json"]]])(
  "with %j the cards stay, and a template with no place for the sentence still sends it",
  async (source) => {
    const { init, study, run, provider } = await audienceProject();
    const plain = await init(study, source, PITCH, "--n", 6);
    const described = await init(study, source, PITCH, AUDIENCE);
    expect(described.cards).toEqual(plain.cards);
    expect(described.notes.join()).toContain("neither filters nor changes");
    expect((await run(source, PITCH, AUDIENCE)).tally.audience).toMatchObject({ text: SENTENCE, sent: true });
    expect(provider.requests.filter(({ user }) => user.includes(SENTENCE))).toHaveLength(6);
  },
);

test("a definition of one's own needs nothing but the sentence", async () => {
  const { init, study, write } = await audienceProject();
  write("brief.md", "{{card}}\n{{context.pitch}}");
  const { texts } = await init(study, PITCH, "--audience", "Lock\nkeepers", "--n", 3);
  expect(texts[0]).toContain("Lock keepers");
});

test("a blank sentence, and one for a jury, are refused", async () => {
  const { json } = await audienceProject();
  for (const flags of [
    ["--preset", "buyer-panel", "--audience", " "],
    ["--preset", "pitch-jury", "--audience", "Nurses"],
  ])
    expect((await json("init", flags, PITCH)).error.message).toContain("audience");
});

test("a new panel starts from the default audience, unless a sentence names another", async () => {
  const { init, moot } = await audienceProject();
  const dealt = async (name, ...flags) => {
    await moot("new", "panel", "--defaults", "--name", name, flags);
    const files = ["--definition", `${name}/definition.yml`, "--profile", `${name}/profile.yml`];
    return (await init(files, PITCH, "--n", 6, "--seed", 1)).cards.map(({ id, ...traits }) => traits);
  };
  const { cards } = await init("--preset", "buyer-panel", PITCH, "--n", 6, "--seed", 1);
  expect(cards).toMatchObject(await dealt("plain"));
  expect((await dealt("nurses", "--audience", "Nurses"))[0]).not.toHaveProperty("work");
});
