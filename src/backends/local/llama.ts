/** The part of node-llama-cpp that Moot uses, as of the version that `runtime.ts` pins. */
export interface Library {
  getLlama(options: object): Promise<Llama>;
  resolveChatWrapper(model: Model, options: object): ChatWrapper;
  LlamaGrammarEvaluationState: new (options: { model: Model; grammar: Grammar }) => object;
}

export interface LoadedModel {
  library: Library;
  llama: Llama;
  model: Model;
}

export type Token = number;
export type Grammar = object;

export interface Llama {
  gpu: string | false;
  cpuMathCores: number;
  maxThreads: number;
  onDispose: { createListener(listener: () => void): void };
  loadModel(options: { modelPath: string; loadSignal?: AbortSignal }): Promise<Model>;
  createGrammar(options: { grammar: string }): Promise<Grammar>;
  dispose(): Promise<void>;
}

export interface Model {
  trainContextSize: number;
  gpuLayers: number;
  tokenizer: unknown;
  tokens: { bos: Token | null; shouldPrependBosToken: boolean };
  fileInfo: { metadata: { tokenizer: { chat_template?: string } } };
  fileInsights: {
    estimateContextResourceRequirementsV2(options: object): Promise<{ cpuRam: number; gpuVram: number }>;
  };
  tokenize(text: string, specialTokens: false, options?: "trimLeadingSpace"): Token[];
  detokenize(tokens: Token[]): string;
  createContext(options: object): Promise<ModelContext>;
}

export interface ModelContext {
  contextSize: number;
  totalSequences: number;
  /** Not in the public API, which keeps a context to the `maxThreads` that it was made under. */
  _idealThreads: number;
  getSequence(): Sequence;
  dispose(): Promise<void>;
}

export interface Sequence {
  nextTokenIndex: number;
  compareContextTokens(tokens: Token[]): { firstDifferentIndex: number };
  /** Drops whatever follows the part that `tokens` begins with. */
  adaptStateToTokens(tokens: Token[], allowShift: false): Promise<void>;
  clearHistory(): Promise<void>;
  evaluateWithoutGeneratingNewTokens(tokens: Token[]): Promise<void>;
  evaluate(tokens: Token[], options: object): AsyncGenerator<Token, void>;
  controlledEvaluate(input: (Token | [Token, object])[]): Promise<(NextLogits | undefined)[]>;
  /** True for a recurrent or sliding-window model, which can go back only to a checkpoint. */
  needsCheckpoints: boolean;
  takeCheckpoint(): Promise<void>;
  /** Not in the public API, whose only other way is a file: slower, and it would hold the user's contexts. */
  _copyStateFromOtherSequence(other: Sequence, upToTokenIndex: number): Promise<boolean>;
}

export interface NextLogits {
  /** `totalLogitWeight` is the sum of exp(logit - the largest logit), over the whole vocabulary. */
  next: { logits: Map<Token, number>; totalLogitWeight: number };
}

interface ChatWrapper {
  generateContextState(options: { chatHistory: object[] }): { contextText: { tokenize(tokenizer: unknown): Token[] } };
}
