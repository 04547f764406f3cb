import { canClose } from "../../../src/engine/procedure.ts";
import { apply, emptyState } from "../../../src/engine/state.ts";
import { councilDraft } from "../../../src/kinds/council/draft.ts";
import { councilProcedure } from "../../../src/kinds/council/procedure.ts";
import { scratchProject } from "../../support/project.ts";
import { startProvider } from "../../support/provider.ts";
import { on } from "../../support/study.ts";

export const notes = (stance, more = {}) => ({
  stance,
  recommendation: `I say ${stance}.`,
  reasoning: [],
  objections: [],
  risks: [],
  changesFromPriorRound: [],
  openQuestions: [],
  confidence: "medium",
  ...more,
});

export const agentFile = (name, more = "") =>
  `name: ${name}\ndescription: The ${name} role.\npersona: You are ${name}.\nprompt: Think like ${name}.\n${more}`;

/**
 * A council of agents a, b, c… after these rounds. An answer is a stance, whole notes, or null for a timeout.
 * `passes[i]` is the orchestrator's answer after round i + 1.
 */
export function councilAfter(rounds, { passes, ...terms } = {}) {
  const role = (name) => ({ name, description: "", persona: `Persona ${name}.`, prompt: `Prompt ${name}.` });
  const { setup, ...inputs } = councilDraft({
    terms: {
      topic: "Ship it?",
      rounds: rounds.length,
      words: ["Proceed", "Defer", "Reject"],
      resolve: passes ? "orchestrator" : "off",
      failOn: [],
      untilSettled: false,
      ...terms,
    },
    agents: rounds[0].map((_, i) => role("abcde"[i])),
    orchestrator: passes && role("orchestrator"),
    docs: [],
  });
  const study = { ...inputs, manifest: setup };
  const procedure = councilProcedure(study);
  const state = emptyState();
  const stages = rounds.flatMap((round, i) => (passes && i ? [[passes[i - 1]], round] : [round]));
  for (const [stage, answers] of stages.entries()) {
    if (stage !== state.stage) break;
    for (const { id, index } of procedure.jobs(stage)) {
      const answer = typeof answers[index] === "string" ? notes(answers[index]) : answers[index];
      const result = answer ? { status: "valid", answer } : { status: "failed", fault: "timed out." };
      apply(state, { type: "file", job: { id }, result });
    }
    if (canClose({ procedure, state })) apply(state, { type: "close", stage });
  }
  return { study, procedure, state };
}

/** Who a request is for, and in which round; for the orchestrator, the round that it follows. */
export const asked = ({ user }) => ({
  agent: /^# Your role: (.+)$/m.exec(user)[1],
  round: Number(/^# (?:Round|Notes of round) (\d)$/m.exec(user)[1]),
});

/** A project and a provider. `respond({ agent, round }, request)` gives a stance, an answer, a text or an HTTP failure. */
export async function councilProject(respond = () => undefined, files = {}) {
  const provider = await startProvider(async (request) => {
    const reply = await respond(asked(request), request);
    if (reply?.status || reply?.text) return reply;
    return { answer: typeof reply === "string" ? notes(reply) : reply };
  });
  const project = scratchProject(files);
  const backend = on(provider, "mock");
  const sent = (agent, round) =>
    provider.requests.filter((request) => asked(request).agent === agent && asked(request).round === round);
  return {
    ...project,
    backend,
    requests: provider.requests,
    sent,
    run: (...args) => project.moot("run", ...args, ...backend),
  };
}
