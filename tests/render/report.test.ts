import path from "node:path";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { withRun } from "../../src/kinds/index.ts";
import { init } from "../../src/operations/init.ts";
import { report } from "../../src/operations/report.ts";
import { scratchProject } from "../support/project.ts";
import { FILES, HOSTILE, RUNS } from "./runs.ts";

async function open(makeRun, files = {}, options = {}) {
  const project = scratchProject({ ...FILES, ...files });
  const result = await report({ run: await makeRun(project.context), ...options }, project.context);
  const source = project.read(result.path);
  const { document } = parseHTML(source);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const tally = async () => (await project.json("tally", result.run)).tally;
  return { project, result, source, all, texts, tally, body: document.body.textContent };
}

const CLOSING = ["What failed", "Models and cost", "Reproduce it"];
const BUY = "Would you buy it at that price?";
const STANDS = "How does the pitch stand under your lens?";
const REASONS = ["Reasons for", "Reasons against"];

test.each([
  ["panel", [BUY, "What weighs most in your decision?", "Method"]],
  ["variants", ["buys", ...REASONS, "Where the versions differ", "Method", "Comparison: buys"]],
  ["ladder", ["Demand and revenue by price", ...REASONS, "Method"]],
  ["mixed", ["Beside real people", "score", "Method", "Noise: the same question again", "By model"]],
  ["shares", [BUY, "Method"]],
  ["sharesVariants", [BUY, ...REASONS, "Method", "Comparison: buys"]],
  ["sharesLadder", ["Demand and revenue by price", ...REASONS, "Method"]],
  ["jury", [STANDS, "Jurors", "Method"]],
  ["juryVariants", [STANDS, "Jurors", "Method", "Comparison: verdict"]],
  ["fanout", ["Done", 'Answered yes to "written"', "Method"]],
  ["council", ["Votes", "Recommendation", "Dissent", "Shared risks", "Method"]],
])("a %s run reads from the disclosure to how to reproduce it", async (kind, sections) => {
  const { result, texts, body } = await open(RUNS[kind]);
  expect(body.trim().startsWith(result.disclosure)).toBe(true);
  expect(result.finding).toContain(texts(".finding, .more").join(" "));
  const wanted = [...sections, ...CLOSING];
  expect(texts("h2, h3").filter((title) => wanted.includes(title))).toEqual(wanted);
  expect(texts("pre")).toEqual([expect.stringMatching(/^moot (run|init) /)]);
  expect(texts("svg").length > 0).toBe(kind !== "fanout");
  expect(body).not.toMatch(/NaN|undefined|\[object|Unfinished/);
});

test.each(["panel", "shares"])(
  "the dot and the band stand where the tally's rate and interval are: %s",
  async (kind) => {
    const { all, tally } = await open(RUNS[kind]);
    const { rate, interval } = (await tally()).rate.all;
    const [svg] = all("svg.wide");
    // A rounded bar is a path of four corner arcs.
    const ends = (fill) => {
      const arcs = svg.querySelector(`g[fill="var(--${fill})"] path`).getAttribute("d");
      const xs = [...arcs.matchAll(/ ([\d.]+),[\d.]+(?=[HVZ])/g)].map(([, x]) => Number(x));
      return [Math.min(...xs), Math.max(...xs)];
    };
    const [zero, full] = ends("track");
    const drawn = [Number(svg.querySelector("circle").getAttribute("cx")), ...ends("accent")];
    expect(drawn.map((x) => (x - zero) / (full - zero))).toEqual([rate, ...interval].map((v) => expect.closeTo(v, 3)));
  },
);

test("a corrected rate stands beside the simulated and the real one, in the table and in the chart", async () => {
  const { all, texts, tally } = await open(RUNS.corrected);
  const { simulatedOnly, realOnly, estimate, interval } = (await tally()).calibration;
  const values = [simulatedOnly.value, realOnly.value, estimate];
  const percent = (rate) => `${(100 * rate).toFixed(1)}%`;
  expect(new Set(values.map(percent)).size).toBe(3);
  const row = all("tr").find(({ textContent }) => textContent.startsWith("corrected"));
  expect([...row.children].slice(2).map(({ textContent }) => textContent)).toEqual([
    percent(estimate),
    interval.map(percent).join(" to "),
  ]);
  expect(texts(".finding")[0]).toContain(
    `Corrected by the answers of 30 real people, an estimated ${Math.round(100 * estimate)}% would say yes`,
  );
  const svg = all("svg.wide").find(({ textContent }) => textContent.includes("corrected"));
  const [simulated, real, corrected] = [...svg.querySelectorAll("circle")].map((dot) => dot.getAttribute("cx"));
  expect((corrected - real) / (simulated - real)).toBeCloseTo((values[2] - values[1]) / (values[0] - values[1]), 3);
});

test("each side is quoted in its own words, without repeats", async () => {
  const { texts, tally } = await open(RUNS.panel);
  const { yes, of } = (await tally()).rate.all;
  expect(texts(".for .side, .against .side")).toEqual([
    `Reasons for ${yes} answers`,
    `Reasons against ${of - yes} answers`,
  ]);
  expect(texts(".for blockquote p")).toContain("It saves me a trip to the shop.");
  expect(texts(".against blockquote p")).toContain("I have always fixed my own brakes.");
  expect(new Set(texts("blockquote p")).size).toBe(6);
});

test("under shares, every card gives the reasons of both sides", async () => {
  const { texts } = await open(RUNS.shares);
  expect(texts(".for .side, .against .side")).toEqual(["Reasons for 12 answers", "Reasons against 12 answers"]);
  expect(texts(".for blockquote p")).toContain("It saves me a trip to the shop.");
  expect(texts(".against blockquote p")).toContain("I have always fixed my own brakes.");
});

test("an audit's page gives the verdict, the controls and the past survey, whose text stays text", async () => {
  const { source, texts, body } = await open(RUNS.audit);
  expect(texts(".finding")[0]).toMatch(/^Failed/);
  expect(texts(".finding")[0]).toContain(HOSTILE);
  expect(texts("h2, h3")).toEqual(["Controls", "Against the past survey", "Method", ...CLOSING]);
  expect(source).not.toMatch(/<(script|img|b)\b/);
  expect(body).not.toMatch(/NaN|undefined|\[object/);
});

test.each(["ladder", "sharesLadder"])("the demand curve is labelled with the tally's rates: %s", async (kind) => {
  const { all, tally } = await open(RUNS[kind]);
  const rates = (await tally()).ladder.rungs.map(({ demand }) => `${Math.round(demand.rate * 100)}%`);
  const labels = [...all("svg.wide")[0].querySelectorAll("text")].map((text) => text.textContent);
  expect(new Set(rates).size).toBe(5);
  expect(labels.slice(-5)).toEqual(rates);
});

test("a council's chart has every vote, round by round", async () => {
  const { texts } = await open(RUNS.council);
  expect(
    texts("svg.wide text")
      .filter((text) => /^(Proceed|Defer|Reject)$/.test(text))
      .join(" "),
  ).toBe("Proceed Proceed Proceed Reject Defer Proceed Defer Defer Defer");
});

test("a partial run says so in the finding, and names the cause", async () => {
  const { result, texts, body } = await open(RUNS.partial);
  expect(result.finished).toBe(false);
  expect(texts(".finding")[0]).toMatch(/^Unfinished/);
  expect(body).toMatch(/What failed.*The server hung up\./s);
});

test("a failed repeat is reported, though its unit still counts", async () => {
  const { body } = await open(RUNS.repeats);
  expect(body).toMatch(/4 of 4 units gave a valid answer.*1 of 8 answers are missing/s);
});

test.each([
  ["empty", false],
  ["emptyCouncil", false],
  ["invalid", true],
])("an %s run draws nothing, as a failure is never a vote", async (kind, finished) => {
  const { result, texts, body } = await open(RUNS[kind]);
  expect(result).toMatchObject({ finished, finding: expect.stringMatching(/^(Unfinished.*[:.] )?No /) });
  expect(texts("svg, blockquote, table")).toEqual([]);
  expect(body).not.toMatch(/NaN|undefined|no answer is missing/);
});

test.each(["hostile", "hostileVariants", "hostileShares", "hostileCouncil"])(
  "in the %s run, text stays text",
  async (kind) => {
    const { source, texts } = await open(RUNS[kind]);
    expect(source).not.toMatch(/<(script|img|b)\b/);
    expect(texts("h1")[0]).toContain(HOSTILE);
    expect(texts("svg text").join()).toContain("<");
  },
);

test("the page holds no context, unless that is asked for: then as text, and only the start of a long one", async () => {
  expect((await open(RUNS.panel)).source).not.toContain("Book a morning");
  const files = { "pitch.md": `${HOSTILE}${"More words. ".repeat(2000)}The end.` };
  const { source, texts } = await open(RUNS.panel, files, { material: true });
  expect(texts("details pre")[0]).toContain(HOSTILE);
  expect(source).not.toMatch(/<(script|img)\b|The end/);
});

test("a council's roles read as words", async () => {
  const { body } = await open(RUNS.council);
  expect(body).toContain("Product manager: Proceed");
  expect(body).not.toContain("product-manager");
});

test("the same run gives the same bytes", async () => {
  const { project, result, source } = await open(RUNS.panel);
  const again = await project.moot("report", "latest", "--out", "out/page.html");
  expect(again).toMatchObject({ code: 0, out: expect.stringMatching(/^Simulated buyers.*Next: .*page\.html/s) });
  expect(project.read("out/page.html")).toBe(source);
  expect(result.path).toBe(path.join(project.dir, ".moot/runs", result.run, "report.html"));
});

test("--out never replaces a file that is no page, nor leaves the project", async () => {
  const { project } = await open(RUNS.empty);
  const notHtml = await project.moot("report", "latest", "--out", "pitch.md");
  expect(notHtml).toMatchObject({ code: 1, err: expect.stringContaining("must end in .html") });
  expect(project.read("pitch.md")).toBe(FILES["pitch.md"]);
  const outside = await project.moot("report", "latest", "--out", "../page.html");
  expect(outside).toMatchObject({ code: 1, err: expect.stringContaining("outside the project") });
});

test("100,000 units in 2,000 groups, a tenth of them failed, make a small page", async () => {
  const rows = Array.from({ length: 100_000 }, (_, i) => `town ${i % 2000},${20 + (i % 47)}`);
  const large = async (context) => {
    const input = { definition: "study.json", population: "people.csv", columns: ["segment", "age"], n: rows.length };
    const { run } = await init({ ...input, context: ["pitch=pitch.md"], approved: true }, context);
    await withRun(context, run, ({ study, append }) => {
      for (const [i, { id }] of study.cards.entries()) {
        const answer = { buys: i % 3 === 0, reason: `Reason ${i}.`, score: i % 11, factor: "need" };
        const result = i % 10 ? { status: "valid", answer } : { status: "failed", fault: `Fault ${i}.` };
        append({ type: "call", job: { id, unit: id }, by: { backend: "script" }, result });
      }
    });
    return run;
  };
  const { result, source } = await open(large, { "people.csv": `segment,age\n${rows.join("\n")}\n` });
  expect(result.finding).toContain("30000 of 90000");
  expect(source.length).toBeLessThan(100_000);
});

test("no other command loads the charting library", async () => {
  const project = scratchProject({
    "pitch.md": "A kettle that sings.",
    "loaded.cjs": 'process.on("exit", () => require("fs").writeFileSync("loaded", Object.keys(require.cache).join()));',
  });
  project.env.NODE_OPTIONS = "--require ./loaded.cjs";
  const charts = async (...args) => {
    expect((await project.moot(...args)).code).toBe(0);
    const files = project.read("loaded").split(",");
    return files.some((file) => project.read(file).includes("--plot-background"));
  };
  expect(await charts("init", "--preset", "buyer-panel", "--context", "pitch=pitch.md")).toBe(false);
  expect([await charts("tally", "latest"), await charts("report", "latest")]).toEqual([false, true]);
});
