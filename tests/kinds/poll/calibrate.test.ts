import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { parseRealAnswers } from "../../../src/kinds/poll/real-answers.ts";
import { PITCH, POPULATION, populationProject, variants } from "./panel.ts";

test("from the sample sheet to a corrected rate and a checked tally", async () => {
  const { run, json, moot, read, write, readRun } = await populationProject(({ budget }) => ({ buys: budget >= 100 }));
  const panel = await run(POPULATION, "--n", 200, PITCH);
  const { next } = await json("calibrate", "latest", "--sample", 60, "--out", "ask.csv");
  const sheet = parse(read("ask.csv"), { bom: true, columns: true });
  const cards = JSON.parse(readRun(panel.run, "cards.json"));
  expect(new Set(sheet.map(({ id }) => id)).size).toBe(60);
  for (const { id, row, buys } of sheet)
    expect([cards.find((card) => card.id === id).budget + 2, buys]).toEqual([Number(row), ""]);

  // Real people need a budget of 130, so 35% buy where the panel says 50%.
  const realAnswer = (row) => (row - 2 >= 130 ? "Yes" : "No");
  const filled = sheet.map(({ id, row }, i) => `${id};${row};${i === 0 ? "" : realAnswer(row)}`);
  write("ask.csv", `\uFEFFSurvey\r\n\r\nID;Row;Buys\r\n${filled.join("\r\n")}`);
  expect((await moot("calibrate", "latest", "--sample", 60, "--out", "ask.csv")).err).toContain("may hold answers");
  const { calibration } = await json(next.split(" ").slice(1));
  const width = ([low, high]) => high - low;
  expect(calibration).toMatchObject({ field: "buys", method: "ppi++", real: 59, blank: 1, simulated: 0.5 });
  expect(calibration.interval[0]).toBeLessThan(0.35);
  expect(calibration.interval[1]).toBeGreaterThan(0.35);
  expect(width(calibration.interval)).toBeLessThan(width(calibration.realOnly.interval));
  expect(calibration.worth).toBeGreaterThan(10);
  expect(calibration.bias).toBeCloseTo(0.5 - calibration.estimate);
  expect(readRun(panel.run, "tally.md")).toContain("Corrected by the answers of 59 real people");
  expect((await json("tally", "latest")).tally.calibration).toEqual(calibration);

  expect(readRun(panel.run, "tally.md")).toMatch(/59 real people, an estimated \d+% would say yes/);
  expect((await moot("tally", "latest", "--by", "segment")).out).toMatch(/Corrected by.*bias is \+/s);
  const { out } = await moot("tally", "latest", "--where", "segment=city");
  expect(out).toContain("Simulated only: ");
  expect(out).toContain(`59 real people, the whole panel was ${Math.round(calibration.bias * 100)} points too high`);
  expect(out).not.toMatch(/Corrected by|In tests with a strong model/);
});

test("the sheet of another run is refused, though both have the same cards", async () => {
  const { run, moot, json, read, write } = await populationProject(() => ({ buys: true }));
  await run(POPULATION, "--n", 5, "--seed", 1, PITCH);
  const first = await json("calibrate", "latest", "--sample", 4, "--out", "ask.csv");
  write("ask.csv", read("ask.csv").replaceAll(",\r", ",yes\r"));
  await run(POPULATION, "--n", 5, "--seed", 1, "--context", "pitch=warm.md");
  expect((await moot("calibrate", "latest", "--real", "ask.csv")).err).toContain("drawn for another run");
  expect((await json("calibrate", first.run, "--real", "ask.csv")).calibration.real).toBe(4);
  write("ask.csv", read("ask.csv").replace("drawn for,", "").replaceAll(`${first.run},`, ""));
  expect((await json("calibrate", "latest", "--real", "ask.csv")).calibration.real).toBe(4);
});

test("a panel that knows nothing is worth no people, and a skipped unit's person still counts", async () => {
  const { run, moot, write } = await populationProject(({ budget }) => ({ score: budget % 2 ? 5 : "none" }));
  await run(POPULATION, "--n", 12, PITCH);
  write("real.csv", "id,score\nR001,1\nR002,2\nR003,3\nR004,4\nR005,5");
  const { out } = await moot("calibrate", "latest", "--real", "real.csv", "--field", "score");
  expect(out).toContain("Corrected by the answers of 5 real people, the average answer to “score” is an estimated 3 (");
  expect(out).toMatch(/bias is \+2, which chance could explain.*\n.*worth no extra people[\s\S]*fewer than 10/);
});

test("cards from a profile are only set beside the real figure", async () => {
  const { run, moot, json, write } = await populationProject(() => ({ buys: true }));
  await run("--profile", "profile.json", "--n", 6, PITCH);
  write("real.csv", "buys\nyes\nno\nno\nno");
  const { calibration } = await json("calibrate", "latest", "--real", "real.csv");
  expect(calibration).toMatchObject({ method: "side-by-side", real: 4, simulated: 1, estimate: 0.25 });
  const { out } = await moot("tally", "latest");
  expect(out).toContain("nobody in particular");
  expect(out).toContain("bias is +75.0 points, so it ran too high");
  expect(out).not.toContain("PPI");
  expect((await moot("calibrate", "latest", "--sample", 3)).err).toContain("--population");
});

test("with variants, the people saw one of them; a refused file changes nothing", async () => {
  const { run, moot, json, write } = await populationProject(({ pitch }) => ({ buys: pitch === "freedom" }));
  await run(POPULATION, "--n", 5, variants("plain.md", "warm.md"));
  write("real.csv", "id,buys\nR001,1\nR002,0\nR003,1");
  write("few.csv", "id,buys\nR001,1");
  expect((await moot("calibrate", "latest", "--real", "real.csv")).err).toContain("--variant plain.md or warm.md");
  await moot("calibrate", "latest", "--real", "real.csv", "--variant", "warm.md");
  expect((await moot("calibrate", "latest", "--real", "few.csv", "--variant", "plain.md")).err).toContain("at least 3");
  expect((await json("tally", "latest")).tally.calibration).toMatchObject({
    variant: "warm.md",
    simulated: 1,
    real: 3,
  });
});

test("real answers for each version are all kept and compared, and a new sheet replaces only its own", async () => {
  const { run, moot, json, write } = await populationProject(({ pitch }) => ({ buys: pitch === "freedom" }));
  await run(POPULATION, "--n", 20, variants("plain.md", "warm.md"));
  const give = async (variant, buyers) => {
    const rows = Array.from({ length: 20 }, (_, i) => `R${String(i + 1).padStart(3, "0")},${Number(i < buyers)}`);
    write("real.csv", ["id,buys", ...rows].join("\n"));
    await moot("calibrate", "latest", "--real", "real.csv", "--variant", variant);
    const { calibrations } = (await json("tally", "latest")).tally;
    const estimates = Object.fromEntries(calibrations.map(({ variant, estimate }) => [variant, estimate]));
    return { estimates, finding: (await json("report", "latest")).finding };
  };
  await give("plain.md", 16);
  expect(await give("warm.md", 4)).toEqual({
    estimates: { "plain.md": 0.8, "warm.md": 0.2 },
    finding: expect.stringMatching(/^By real people's answers, “plain.md” is higher.*Simulated only: “warm.md” wins/),
  });
  expect(await give("plain.md", 6)).toEqual({
    estimates: { "plain.md": 0.3, "warm.md": 0.2 },
    finding: expect.stringMatching(/^By real people's answers, “plain.md” and “warm.md” are too close to call/),
  });
});

const people = new Map([
  ["R001", 7],
  ["R002", 9],
]);
const read = (text, field = { type: "number" }) =>
  parseRealAnswers({ name: "real.csv", text }, "x", field, people).answers.map(({ value }) => value);

test.each([
  ["id;x\nR001;4,5\nr002;1,250", undefined, [4.5, 1.25]],
  ["id,x\nR001,1.250\nR002,N/A", undefined, [1.25]],
  ["id;x\nR001;1,250", { type: "number", max: 7 }, [1.25]],
  ["x,id\nTRUE,R001\n0,R002", { type: "boolean" }, [1, 0]],
])("real answers are read as people write them (%#)", (text, field, values) =>
  expect(read(text, field)).toEqual(values),
);

test.each([
  ["id;x\nR001;1.250", undefined, /row 2: x is 1.250, which may mean 1250 or 1.25/],
  ['id,x\nR001,"1,250"', undefined, /may mean 1250/],
  ["id,x\nR001,$4", undefined, /must be a plain number/],
  ["id,x\nR001,77", { type: "integer", max: 7 }, /must be at most 7/],
  ["id,x\nR001,maybe", { type: "boolean" }, /must be yes or no/],
  ["id,x\n7,1\nR002,1\nR002,2", undefined, /row 2: id "7" is no unit.*\n.*row 4: id "R002" is also in row 3/],
  ["id,row,x\nR001,8,1", undefined, /dealt from row 7, not 8/],
  ["who,x\nR001,1", undefined, /no column "id"/],
])("doubtful real answers are refused (%#)", (text, field, message) =>
  expect(() => read(text, field)).toThrow(message),
);
