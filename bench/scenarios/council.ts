import fs from "node:fs";
import path from "node:path";
import { withAgents } from "../agents.ts";
import type { Figure, Options } from "../figure.ts";
import { type Command, type Measured, MOOT, Stage } from "../stage.ts";
import { costsOf, expectCount, on, withProvider } from "../work.ts";

/** Both tools bundle roles of these names. */
const AGENTS = ["product-manager", "principal-engineer", "product-designer", "product-engineer", "code-reviewer"];
const TOPIC = "Should the trial ask for a card up front?";
const NOTES = {
  stance: "Proceed",
  recommendation: "Ask for a card at the end of the trial.",
  reasoning: ["More people will start a trial."],
  objections: ["Fewer of them will pay."],
  risks: ["Support will spend time on people who never buy."],
  changesFromPriorRound: [],
  openQuestions: ["How many trials convert today?"],
  confidence: "medium",
};

function sizeOf(quick: boolean) {
  const [rounds, delayMs] = quick ? [1, 200] : [3, 2000];
  const run: Command = ["run", rounds, TOPIC, "--agents", AGENTS.join(), "--resolve", "off"];
  return { run, delayMs, calls: rounds * AGENTS.length, ideal: (rounds * delayMs) / 1000 };
}

export async function* council({ quick }: Options): AsyncIterable<Figure> {
  await using stage = await Stage.open();
  const { run, ideal, ...rules } = sizeOf(quick);
  const measured = await withProvider(stage, rules, (url) => stage.moot(...run, ...on(url)));
  yield* costsOf("moot", measured, { ideal, most: ideal * 1.08 });

  const rounds = quick ? 1 : 5;
  const largest: Command = ["run", rounds, TOPIC, "--agents", AGENTS.join(), "--resolve", "off", "--approved"];
  const wordy = { delayMs: 0, isWordy: true, calls: rounds * AGENTS.length };
  await withProvider(stage, wordy, (url) => stage.moot(...largest, ...on(url)));
  yield* costsOf("moot report, of the largest council", await stage.moot("report", "latest"), { most: 1 });
}

export async function* claude({ quick, paths }: Options): AsyncIterable<Figure> {
  await using stage = await Stage.open();
  const { run, ideal, delayMs, calls } = sizeOf(quick);
  const { commands, mock } = await withAgents(stage);
  fs.symlinkSync(path.join(commands, "claude"), path.join(stage.bin, "claude"));
  // The first start in a new home is slower, and is charged to neither tool.
  await stage.measure(["claude", "--print", "Hello"]);
  mock.play = ({ schema }) =>
    schema ? { delayMs, answer: NOTES } : { delayMs, text: JSON.stringify({ agent: "agent", round: 1, ...NOTES }) };
  const timeCouncil = async (command: Command, env?: Record<string, string>): Promise<Measured> => {
    mock.requests.length = 0;
    const measured = await stage.measure(command, env);
    expectCount("calls", mock.requests.length, calls);
    return measured;
  };
  const moot = await timeCouncil([...MOOT, ...run, "--backend", "claude"]);
  yield* costsOf("moot", moot, { ideal });
  const program = paths.agentSwarm;
  if (!program) return;
  for (const [who, env, least] of [
    ["agent-swarm", {}, 2],
    ["agent-swarm, five at once", { SWARM_CONCURRENCY: "5" }, 1],
  ] as const) {
    const peer = await timeCouncil([program, ...run], env);
    yield* costsOf(who, peer, { ideal });
    yield { name: `${who}: wall time over Moot's`, value: peer.seconds / moot.seconds, unit: "x", least };
  }
}
