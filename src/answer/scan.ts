/** The text of one balanced JSON object in a reply. */
export interface Span {
  json: string;
  /** A key that the object gives twice, which JSON.parse would settle silently. */
  repeatedKey?: string;
}

const LANDMARK = /\{(?=\s{0,200}")|<(\/?)(think|thinking|thought|reasoning)>/gi;
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}[\]:,]|[-+.\deE]+|true|false|null|\s+/y;

/** Follows JSON's tokens from an opening brace. It stops at the matching brace or at the first thing that is not JSON. */
function followObject(text: string, start: number): { end: number; span?: Span } {
  const open: string[] = [];
  const keys = new Set<string>();
  let repeatedKey: string | undefined;
  let previous = ":";
  for (let at = start; ; ) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(text)?.[0];
    const strayBrace = token === "{" && previous !== ":" && open.at(-1) !== "[";
    if (token === undefined || strayBrace) return { end: at };
    at += token.length;
    if (token === "{" || token === "[") open.push(token);
    if (token === "}" || token === "]") open.pop();
    if (open.length === 0) return { end: at, span: { json: text.slice(start, at), repeatedKey } };
    if (token === ":" && open.length === 1) {
      if (keys.has(previous)) repeatedKey = previous;
      keys.add(previous);
    }
    if (token.trim()) previous = token;
  }
}

/**
 * The outermost JSON objects of a reply, leaving out its reasoning. A tag inside an object's text is just text.
 * Each character is passed once, so time is linear.
 */
export function scanObjects(text: string): Span[] {
  let spans: Span[] = [];
  let reasoning: string | undefined;
  for (let at = 0; ; ) {
    LANDMARK.lastIndex = at;
    const match = LANDMARK.exec(text);
    if (!match) return spans;
    const [whole, closing, name] = match;
    const tag = name?.toLowerCase();
    at = match.index + whole.length;
    if (reasoning) {
      if (closing && tag === reasoning) reasoning = undefined;
    } else if (!tag) {
      const { end, span } = followObject(text, match.index);
      at = end;
      if (span) spans.push(span);
    } else if (closing) {
      // Some chat templates open the block in the prompt, so the reply only closes it.
      spans = [];
    } else {
      reasoning = tag;
    }
  }
}
