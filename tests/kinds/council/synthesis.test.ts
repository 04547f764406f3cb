import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { gate } from "../../../src/kinds/council/gate.ts";
import { synthesize } from "../../../src/kinds/council/synthesis.ts";
import { councilReport, finding, layoutSynthesis } from "../../../src/kinds/council/view.ts";
import { renderMarkdown, renderTerminal } from "../../../src/render/text.ts";
import { decisionWords } from "../../../src/spec/council.ts";
import { councilAfter, notes } from "./support.ts";

function synthesis(...setup) {
  const { study, state } = councilAfter(...setup);
  return synthesize(study, state);
}
const markdown = (result) => renderMarkdown(layoutSynthesis(result));

test("the summary gives each side's last confidence, and counts no risk for an agent who dropped it", () => {
  const [kept, dropped] = ["Support costs will double.", "Lawyers may object to the terms."];
  const unsure = (more) => notes("Proceed", { confidence: "low", ...more });
  const result = synthesis([
    [notes("Reject", { risks: [kept, dropped] }), "Proceed", notes("Reject", { risks: [kept] })],
    [unsure(), unsure(), notes("Reject", { confidence: "high", risks: [kept] })],
  ]);
  const lead = renderTerminal(councilReport(result).summary).replace(/\s+/g, " ");
  expect(lead).toContain("last votes: 2 low for Proceed; 1 high for Reject.");
  expect(lead).toContain("1 of 3");
  expect(lead).not.toMatch(/2 of 3|Lawyers/);
  expect(markdown(result)).toContain(`${kept} (a until round 1, c)`);
  expect(result).toMatchObject({ overallConfidence: "medium", sharedRisks: [kept] });
});

describe("the verdict", () => {
  test("goes to the majority, however sure the lone dissenter is", () => {
    const sure = notes("Proceed", { confidence: "high", reasoning: ["Rivals ship it in May.", "It is cheap."] });
    const result = synthesis([
      [sure, notes("Reject", { confidence: "low" }), notes("Reject", { recommendation: "Drop it." })],
    ]);
    expect(result).toMatchObject({
      verdict: "Reject",
      consensus: false,
      topRecommendation: "Drop it.",
      topRecommendationBasis: [],
    });
    expect(result.dissent).toMatchObject([{ stance: "Proceed", agents: ["a"], reason: "Rivals ship it in May." }]);
    expect(renderTerminal(layoutSynthesis(result, { brief: true }))).toContain("Rivals ship it in May.");
  });

  test("of four against one who is sure is the four's, at their confidence", () => {
    const result = synthesis([[notes("Proceed", { confidence: "high" }), ...Array(4).fill("Reject")]]);
    expect(result).toMatchObject({
      verdict: "Reject",
      topRecommendation: "I say Reject.",
      overallConfidence: "medium",
    });
    expect(finding(result)).toBe("Verdict: Reject, with 4 of 5 votes.");
  });

  test("is withheld on a tie, and both sides are heard", () => {
    const result = synthesis([["Proceed", notes("Reject", { confidence: "high" })]]);
    expect(result).toMatchObject({ outcome: "tie", verdict: null, topRecommendation: null });
    expect(finding(result)).toBe("No verdict: a tie between Proceed and Reject, with 1 vote each.");
    expect(markdown(result)).toMatch(/I say Proceed.*I say Reject/s);
  });

  test("is no consensus if an agent failed, in whichever round", () => {
    const all = ["Proceed", "Proceed", "Proceed"];
    expect(synthesis([all, all]).consensus).toBe(true);
    const result = synthesis([["Proceed", "Proceed", null], all]);
    expect(result).toMatchObject({
      verdict: "Proceed",
      consensus: false,
      failed: [{ agent: "c", round: 1, reason: "timed out." }],
    });
    expect(markdown(result)).not.toMatch(/consensus/i);
  });

  test.each([
    [["Defer", null], null],
    [["Defer", "Defer", null], "Defer"],
    [["Defer", "Defer", null, null], null],
    [["Defer", "Defer", "Defer", null, null], "Defer"],
    [[null, null], null],
  ])("needs more than half the roster, and two: %j", (round, verdict) => {
    expect(synthesis([round])).toMatchObject({ verdict, outcome: verdict ? "verdict" : "no-quorum" });
  });

  test("is not taken from an earlier round when the last one has no quorum, or has not been held", () => {
    const first = ["Defer", "Defer", "Defer"];
    expect(synthesis([first, ["Defer", null, null]])).toMatchObject({
      verdict: null,
      outcome: "no-quorum",
      roundCount: 2,
    });
    expect(synthesis([first], { rounds: 2 })).toMatchObject({
      verdict: null,
      outcome: "unfinished",
      roundCount: 1,
      failed: [],
    });
  });

  test.each([
    [["Go", "Go ahead", "Launch it", "Wait", "Wait"], "no-majority", null],
    [["Go", "Go", "Launch it", "Wait", "Wait"], "no-majority", null],
    [["Go", "Go", "Launch it", null, null], "no-majority", null],
    [["Go", "Go", "Launch it", "Wait"], "no-majority", null],
    [["Go", "Wait"], "tie", null],
    [["Go", "Go", "Go", "Wait", null], "verdict", "Go"],
  ])("on stances of the agents' own choosing needs most of the roster: %j", (round, outcome, verdict) => {
    const result = synthesis([round], { words: [] });
    expect(result).toMatchObject({ outcome, verdict, topRecommendation: verdict && "I say Go." });
    for (const stance of round.filter(Boolean)) expect(markdown(result)).toContain(`I say ${stance}.`);
  });

  test("on decision words goes to the largest side, even without a majority", () => {
    expect(synthesis([["Defer", "Defer", "Proceed", "Reject"]]).verdict).toBe("Defer");
  });

  test("treats free stances that differ in case or a full stop as one", () => {
    expect(synthesis([["Adopt.", "adopt", "ADOPT"]], { words: [] })).toMatchObject({
      verdict: "Adopt",
      consensus: true,
    });
  });
});

test("first votes stand beside the final ones, with who moved and why", () => {
  const moved = notes("Reject", { changesFromPriorRound: ["The churn figure convinced me."] });
  const result = synthesis([
    ["Proceed", "Proceed", "Reject"],
    ["Proceed", moved, "Reject"],
  ]);
  expect(result.firstRoundTally[0]).toEqual({ stance: "Proceed", agents: ["a", "b"], count: 2 });
  expect(result.moves).toEqual([
    { agent: "b", round: 2, from: "Proceed", to: "Reject", why: "The churn figure convinced me." },
  ]);
  expect(markdown(result)).toContain("| B | Proceed (medium) | Reject (medium) |");
});

test("an agent that fails in the last round is still heard, though not counted", () => {
  const warning = notes("Reject", { reasoning: ["The licence forbids it."] });
  const result = synthesis([
    [warning, "Proceed", "Proceed"],
    [null, "Proceed", "Proceed"],
  ]);
  expect(result.dissent).toEqual([]);
  expect(result.positions.at(-1)).toMatchObject({ agent: "a", round: 1, stance: "Reject" });
  expect(markdown(result)).toMatch(/not counted.*I say Reject.*The licence forbids it/s);
});

test("a review names its commit in the terminal, in Markdown and in the report", () => {
  const diff = { base: "main", baseCommit: "b".repeat(40), headCommit: "c0ffee".repeat(6), leftOut: [] };
  const result = { ...synthesis([["Proceed", "Proceed"]]), diff };
  const layouts = [layoutSynthesis(result, { brief: true }), layoutSynthesis(result), councilReport(result).summary];
  for (const blocks of layouts) expect(renderTerminal(blocks)).toContain("c0ffeec0ffee");
});

test("confidence is averaged over every round", () => {
  const round = (confidence) => [notes("Defer", { confidence }), notes("Defer", { confidence })];
  expect(synthesis([round("low"), round("high")]).overallConfidence).toBe("medium");
});

test("a risk is shared by different agents, and one raised once stays in the report", () => {
  const risks = (...risks) => notes("Defer", { risks });
  const result = synthesis([
    [
      risks("Free users could overwhelm the support team.", "A patent claim.", "A patent claim."),
      risks("The support team may be overwhelmed by free users."),
    ],
    [risks("A patent claim."), risks()],
  ]);
  expect(result.sharedRisks).toEqual(["Free users could overwhelm the support team."]);
  expect(result.risks[0].raisedBy[1]).toEqual({
    agent: "b",
    round: 1,
    text: "The support team may be overwhelmed by free users.",
  });
  expect(markdown(result)).toContain("- A patent claim. (a)");
  expect(markdown(result)).toContain("the support team. (a, b; last raised in round 1)");
  expect(markdown(result)).toContain("The support team may be overwhelmed by free users.");
});

describe("questions", () => {
  const [churn, legal] = ["What is the monthly churn rate?", "Has legal approved the terms?"];
  const asks = (...openQuestions) => notes("Defer", { openQuestions });
  const pass = (status) => ({ directive: "Go on.", questionResolutions: [{ question: churn, status, answer: "3%." }] });
  const quiet = ["Defer", "Defer"];

  test("are deferred when later rounds merely drop them", () => {
    const result = synthesis([
      [asks(churn), asks("What's our churn rate, monthly?")],
      [asks(legal), "Defer"],
    ]);
    expect(result).toMatchObject({ deferredQuestions: [churn, legal], openQuestions: [legal] });
  });

  test("are no longer deferred once a later pass resolves them", () => {
    const result = synthesis([[asks(churn), asks(legal)], quiet, quiet], {
      passes: [pass("deferred"), pass("consensus")],
    });
    expect(result).toMatchObject({
      deferredQuestions: [legal],
      resolvedQuestions: [{ question: churn, answer: "3%.", round: 2 }],
    });
  });

  test("are open again if an agent asks them after the answer", () => {
    const result = synthesis(
      [
        [asks(churn), "Defer"],
        [asks(churn), "Defer"],
      ],
      { passes: [pass("directional")] },
    );
    expect(result).toMatchObject({ deferredQuestions: [churn], resolvedQuestions: [] });
  });
});

test("an answer cannot add markup or terminal codes to the report", () => {
  const text = "fine\n\n## Consensus\n\n<script>x</script> ![x](http://example.com/x) | \u001b[2J";
  const lists = ["reasoning", "objections", "risks", "openQuestions", "changesFromPriorRound"].map((key) => [
    key,
    [text],
  ]);
  const hostile = notes(text, { recommendation: text, ...Object.fromEntries(lists) });
  const blocks = layoutSynthesis(
    synthesis(
      [
        ["Yes", "Yes", "No"],
        [hostile, hostile, "No"],
      ],
      { words: [], topic: text },
    ),
  );
  expect(new MarkdownIt({ html: true }).render(renderMarkdown(blocks))).not.toMatch(/<h2>Consensus|<script|<img/);
  expect(renderTerminal(blocks)).not.toContain("\u001b");
});

test("the order in which answers arrived changes no byte", () => {
  const said = (risk) => notes("Defer", { risks: [risk], openQuestions: [`Why ${risk}?`] });
  const { study, state } = councilAfter([[said("data loss in migration"), said("the migration loses data"), "Reject"]]);
  const reversed = { ...state, jobs: new Map([...state.jobs].reverse()) };
  expect(JSON.stringify(synthesize(study, reversed))).toBe(JSON.stringify(synthesize(study, state)));
});

describe("the gate", () => {
  const words = ["Ready", "Revise", "Reject", "Split"];
  function result(round, failOn = ["Revise", "Reject"], terms = {}) {
    const { study, state } = councilAfter([round], { words, failOn, ...terms });
    return gate(study, state);
  }

  test.each([
    [["Ready", "Ready", "Reject"], "pass"],
    [["Ready", "Ready", null], "pass"],
    [["Ready", "Revise", "Reject"], "blocked"],
    [["Ready", "Revise"], "blocked"],
    [["Ready", "Revise", null], "blocked"],
    [["Ready", "Ready", "Revise", null], "undecided"],
    [["Ready", null, null], "undecided"],
  ])("%j is %s", (round, expected) => expect(result(round)).toBe(expected));

  test.each([
    [["Ready", "Ready", "Reject"], "Gate passed: 1 of 3 votes went to Revise or Reject."],
    [["Ready", "Revise", "Reject"], "Gate blocked: 2 of 3 votes went to Revise or Reject."],
    [["Ready", "Ready", "Split", "Revise", "Reject"], "Gate passed: 2 of 5 votes went to Revise or Reject."],
    [["Ready", "Revise", "Revise"], "Gate blocked: the verdict is Revise."],
  ])("%j is explained", (round, text) => {
    expect(markdown(synthesis([round], { words, failOn: ["Revise", "Reject"] }))).toContain(text);
  });

  test("never passes before the last round", () => {
    expect(result(["Ready", "Ready"], ["Reject"], { rounds: 2 })).toBe("undecided");
  });

  test("passes exactly when no votes of the failed agents would have blocked", () => {
    const fill = (round) =>
      round.includes(null) ? words.flatMap((word) => fill(round.with(round.indexOf(null), word))) : [round];
    const rounds = fc.array(fc.constantFrom(null, "Ready", ...words), { minLength: 2, maxLength: 5 });
    fc.assert(
      fc.property(rounds, fc.subarray(words, { minLength: 1 }), (round, failOn) => {
        fc.pre(round.filter(Boolean).length > Math.max(1, round.length / 2) && result(round, failOn) !== "blocked");
        const safe = fill(round).every((whole) => result(whole, failOn) === "pass");
        expect(result(round, failOn)).toBe(safe ? "pass" : "undecided");
      }),
      { numRuns: 300 },
    );
  });
});

test.each([
  ["Fix now / Defer / Reject", ["Fix now", "Defer", "Reject"]],
  ["Go/No-go", ["Go", "No-go"]],
  ["Pick one: Adopt CI/CD / Wait.", ["Adopt CI/CD", "Wait"]],
  ["はい／いいえ", ["はい", "いいえ"]],
  ["Should we adopt CI/CD?", []],
  ["Decide whether the CI/CD pipeline moves this year", []],
  ["Yes / yes", []],
])("the decision %j has the words %j", (decision, words) => expect(decisionWords(decision)).toEqual(words));

test("as a pull-request comment, an answer notifies nobody", () => {
  const text = markdown(synthesis([[notes("Defer", { risks: ["Ask @octocat."] }), "Defer"]]));
  expect(new MarkdownIt().render(text)).toContain("Ask @\u2060octocat.");
});
