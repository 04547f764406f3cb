import type { Call, Interview, Reply } from "../../engine/call.ts";
import { backendError } from "../contract.ts";
import type { Batcher } from "./batcher.ts";
import { finishReply, grammarOf, OPENING } from "./grammar.ts";
import { type Interviewee, readShares, writeReply } from "./interview.ts";
import type { Grammar, LoadedModel } from "./llama.ts";
import { continuing, type Prompt, promptMaker } from "./prompt.ts";

/** Varied enough for a panel, without the long tail in which small models become incoherent. */
export const SAMPLING = { temperature: 0.8, topK: 40, topP: 1, minP: 0.05 };
/** Shares are read, not sampled, so the reasons that go with them need less variety. */
const INTERVIEW_SAMPLING = { ...SAMPLING, temperature: 0.6 };
/** The least room for a reply that is worth starting with. */
const SHORTEST_REPLY = 64;

/** A call under way, and the tokens that it has used. */
interface Work {
  call: Call;
  signal: AbortSignal;
  usage: { input: number; output: number; cacheRead: number };
}

/** Answers calls on a loaded model. A call that is too long for the model throws a `MootError`. */
export function answerer({ library, llama, model }: LoadedModel, name: string, batcher: Batcher) {
  const promptOf = promptMaker(library, model);
  const grammars = new Map<string, Promise<Grammar>>();
  let latestReading: Promise<unknown> = Promise.resolve();

  function compile(grammar: string): Promise<Grammar> {
    const compiled = grammars.get(grammar) ?? llama.createGrammar({ grammar });
    grammars.set(grammar, compiled);
    return compiled;
  }

  function admit({ tokens }: Prompt, { signal, usage }: Work): void {
    signal.throwIfAborted();
    usage.input += tokens.length;
    if (tokens.length + SHORTEST_REPLY <= model.trainContextSize) return;
    const sizes = `The brief has ${tokens.length} tokens, and ${name} takes ${model.trainContextSize} for brief and reply together`;
    throw backendError(`${sizes}. Shorten the contexts, or name a model with a longer context with --model.`);
  }

  async function write(work: Work, prompt: Prompt, rules: string): Promise<{ text: string; finished: boolean }> {
    const { call, signal, usage } = work;
    admit(prompt, work);
    const grammar = await compile(rules);
    const sampling = () => ({
      ...(call.interview ? INTERVIEW_SAMPLING : SAMPLING),
      // The largest 32-bit seed would ask llama.cpp for a random one.
      seed: (call.seed >>> 0) % 0xffffffff,
      grammarEvaluationState: new library.LlamaGrammarEvaluationState({ model, grammar }),
    });
    const { tokens, finished, reused } = await batcher.write({
      prompt,
      sampling,
      signal,
      maxTokens: call.maxOutputTokens,
    });
    usage.output += tokens.length;
    usage.cacheRead += reused;
    return { text: model.detokenize(tokens), finished };
  }

  async function answerBrief(work: Work): Promise<Reply> {
    const { brief, schema } = work.call;
    const { text, finished } = await write(work, promptOf(brief), grammarOf(schema));
    return finished ? { text: finishReply(text, schema) } : { text: OPENING + text, stop: "truncated" };
  }

  function interviewee(work: Work, { text }: Interview): Interviewee {
    const promptAfter = continuing(model, text);
    return {
      tokenize: (more) => model.tokenize(more, false, "trimLeadingSpace"),
      async next(tokens, candidates) {
        const prompt = promptAfter(tokens);
        admit(prompt, work);
        const { probabilities, reused } = await batcher.read({ prompt, candidates, signal: work.signal });
        work.usage.cacheRead += reused;
        return probabilities;
      },
      write: (tokens, grammar) => write(work, promptAfter(tokens), grammar),
    };
  }

  async function answerInterview(work: Work, interview: Interview): Promise<Reply> {
    const asked = interviewee(work, interview);
    // One interview is read at a time, so that no other takes the slot which holds its text between two questions.
    const reading = latestReading.then(() => readShares(asked, interview.questions));
    const reply = reading.then((shares) => writeReply(asked, { interview, schema: work.call.schema, shares }));
    latestReading = reading.catch(() => {});
    return reply;
  }

  return async (call: Call, signal: AbortSignal): Promise<Reply> => {
    const work = { call, signal, usage: { input: 0, output: 0, cacheRead: 0 } };
    const reply = await (call.interview ? answerInterview(work, call.interview) : answerBrief(work));
    return { ...reply, model: name, usage: work.usage };
  };
}
