import { expect, test } from "vitest";
import writeXlsxFile from "write-excel-file/node";
import { parsePastSurvey } from "../../src/spec/past-survey.ts";
import { answerAs, sensible } from "../support/models.ts";
import { scratchProject } from "../support/project.ts";
import { startProvider } from "../support/provider.ts";
import { on } from "../support/study.ts";

const HEAD = "text,options,counts\n";
const SURVEY = [
  { text: "Cycle?", options: ["Yes", "No"], counts: [30, 70] },
  { text: "Cars?", options: ["0", "1", "More"], counts: [15, 50, 35] },
];

const read = (text, name = "past.csv") => parsePastSurvey({ name, text }).questions;
const countsIn = (text) => read(text).flatMap(({ counts }) => counts);

test.each([
  ["a row for each option", `${HEAD}Cycle?,Yes,30\nCycle?,No,70\nCars?,0,15\nCars?,1,50\nCars?,More,35`],
  ["each text once", `${HEAD}Cycle?,Yes,30\n,No,70\n\nCars?,0,15\n,1,50\n,More,35`],
  ["each text on a row of its own", `${HEAD}Cycle?,,\n,Yes,30\n,No,70\nCars?,,\n,0,15\n,1,50\n,More,35`],
  ["percentages", `${HEAD}Cycle?,Yes,30%\n,No,70 %\nCars?,0,15.0%\n,1,50%\n,More,35%`],
  ["closing totals", `${HEAD}Cycle?,Yes,30\n,No,70\n,Total,100\nCars?,0,15\n,1,50\n,More,35\n,Total,100`],
  ["opening totals", `${HEAD}Cycle?,Total,100\n,Yes,30\n,No,70\nCars?,Total,100\n,0,15\n,1,50\n,More,35`],
  ["totals in the first column", `${HEAD}Cycle?,Yes,30\n,No,70\nTotal,,100\nCars?,0,15\n,1,50\n,More,35`],
  ["lists with bars and semicolons", `${HEAD}Cycle?,Yes | No,30 | 70\nCars?,0;1;More,15;50;35`],
  ["lists with commas", `${HEAD}Cycle?,"Yes,No","30,70"\nCars?,"0, 1, More","15, 50, 35"`],
  ["lists of lines", `${HEAD}Cycle?,"Yes\nNo","30\n70"\nCars?,"0\n1\nMore","15\n50\n35"`],
  ["lists in brackets", `${HEAD}Cycle?,"['Yes', 'No']","[30, 70]"\nCars?,"[""0"",""1"",""More""]","[15,50,35]"`],
  [
    "a title, semicolons and other columns",
    "Spring survey\r\n\r\nCount;Option;Text;Wave\r\n30,0;Yes;Cycle?;1\r\n70;No;;1\r\n15;0;Cars?;1\r\n50;1;;1\r\n35;More;;1",
  ],
])("a table with %s is read", (_, text) => {
  expect(read(text)).toEqual(SURVEY);
});

test.each([
  ["past.json", JSON.stringify(SURVEY)],
  ["past.json", JSON.stringify({ title: "Spring", questions: SURVEY.map((question, id) => ({ id, ...question })) })],
  ["stdin", JSON.stringify(SURVEY)],
  [
    "past.yml",
    "- { text: Cycle?, options: [Yes, No], counts: [30, 70] }\n- { text: Cars?, options: [0, 1, More], counts: [15, 50, 35] }",
  ],
])("%s is read: %s", (name, text) => {
  expect(read(text, name)).toEqual(SURVEY);
});

test("questions with the same text stay apart", () => {
  const options = (rows) => read(HEAD + rows).map(({ options }) => options.join(""));
  expect(options("Which?,A|B,3|7\nWhich?,C|D,4|6")).toEqual(["AB", "CD"]);
  expect(options("Which?,A,3\nWhich?,B,7\nWhich?,A,4\nWhich?,C,6")).toEqual(["AB", "AC"]);
});

test("thousands and decimals are told apart", () => {
  expect(countsIn(`${HEAD}Q?,A,"1,300"\n,B,700\n,C,"2,000,000"`)).toEqual([1300, 700, 2_000_000]);
  expect(countsIn("text;options;counts\nQ?;A;1\u00a0300\n;B;700")).toEqual([1300, 700]);
  expect(countsIn("text;options;counts\nQ?;Yes, always;1,300\n;No, never;7,5")).toEqual([1.3, 7.5]);
  expect(countsIn(`${HEAD}Q?,A,33.333\n,B,16.667\n,C,50`)).toEqual([33.333, 16.667, 50]);
});

const many = (n, make) => Array.from({ length: n }, (_, i) => make(i));

test.each([
  ["", /is empty/],
  [HEAD, /1 to 500 questions/],
  ["question,options,counts\nQ?,A|B,1|2", /no column "text"/],
  ["text,options,votes\nQ?,A|B,1|2", /no column "counts"/],
  [`${HEAD}Q?,A,1`, /row 2: options must have at least 2/],
  [`${HEAD}Q?,A|B,1|2\nR?,A|B|C,1|2`, /row 3: it must have one count for each option/],
  [`${HEAD}Q?,A|A,1|2`, /an option twice/],
  [`${HEAD}Q?,A|B,0|0`, /a count above zero/],
  [`${HEAD}Q?,A|B,5|-1`, /at least 0/],
  [`${HEAD}Q?,A|B,1e308|1e308`, /at most/],
  [`${HEAD}Q?,A,n/a\n,B,3`, /plain number.*"n\/a"/],
  [`${HEAD}Q?,A,\n,B,3`, /plain number/],
  [`${HEAD}Q?,A,1.300\n,B,700`, /may mean 1300 or 1\.3/],
  ["text;options;counts\nQ?;A;1,300\n;B;7", /may mean 1300 or 1\.3/],
  [`${HEAD}Q?,A,80%\n,B,60%`, /add up to 140%/],
  [`${HEAD}Q?,"['A', 'B'","[1, 2]"`, /row 2/],
  ['[{"text":"Q?","options":["A","B"],"counts":["1",2]}]', /counts\[0\] must be a number/],
  ["[]", /at least 1/],
])("%j is refused with its cause", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("500 questions and 50 options are the most", () => {
  const questions = (n) => HEAD + many(n, (i) => `Q${i}?,A|B,1|2\n`).join("");
  const options = (n) => HEAD + many(n, (i) => `Q?,Option ${i},1\n`).join("");
  expect([read(questions(500)).length, read(options(50))[0].options.length]).toEqual([500, 50]);
  expect(() => read(questions(501))).toThrow(/1 to 500 questions/);
  expect(() => read(JSON.stringify(many(501, () => SURVEY[0])))).toThrow(/at most 500/);
  for (const n of [51, 20_000]) expect(() => read(options(n))).toThrow(/at most 50/);
});

test("a workbook, a table and JSON give the same audit", async () => {
  const rows = [["Spring survey"], [], ["Text", "Options", "Counts"], ["Cycle?", "Yes", 0.3], [null, "No", 0.7]];
  rows.push(["Cars?", 0, 15], [null, 1, 50], [null, "More", 35], [null, "Total", 100]);
  const { json } = scratchProject({
    "past.xlsx": Buffer.from(await writeXlsxFile(rows).toBuffer()),
    "past.csv": `\uFEFF${HEAD}Cycle?,Yes|No,30|70\r\nCars?,0|1|More,15|50|35\r\n`,
    "past.json": SURVEY,
  });
  const provider = await startProvider(answerAs({ good: sensible }));
  for (const file of ["past.xlsx", "past.csv", "past.json"]) {
    const { audit } = await json("audit", "--against", file, "--n", 1, "--approved", on(provider, "good"));
    expect(audit.backTest).toMatchObject([
      { text: "Cycle?", options: ["Yes", "No"], people: [0.3, 0.7], error: 0.4 },
      { text: "Cars?", options: ["0", "1", "More"], people: [0.15, 0.5, 0.35], error: 0.55 },
    ]);
  }
});
