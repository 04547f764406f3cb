const LANDMARK = /\{(?=\s{0,200}")|<(\/?)(think|thinking|thought|reasoning)>/gi;
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}[\]:,]|[-+.\deE]+|true|false|null|\s+/y;

/** Follows JSON's tokens from an opening brace. It stops at the matching brace or at the first thing that is not JSON. */
function followObject(text: string, start: number): { end: number; json?: string } {
  const open: string[] = [];
  let previous = ":";
  for (let at = start; ; ) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(text)?.[0];
    const strayBrace = token === "{" && previous !== ":" && open.at(-1) !== "[";
    if (token === undefined || strayBrace) return { end: at };
    at += token.length;
    if (token === "{" || token === "[") open.push(token);
    if (token === "}" || token === "]") open.pop();
    if (open.length === 0) return { end: at, json: text.slice(start, at) };
    if (token.trim()) previous = token;
  }
}

/**
 * The outermost JSON objects of a reply, leaving out its reasoning. A tag inside an object's text is just text.
 * Each character is passed once, so time is linear.
 */
export function scanObjects(text: string): string[] {
  let objects: string[] = [];
  let reasoning: string | undefined;
  for (let at = 0; ; ) {
    LANDMARK.lastIndex = at;
    const match = LANDMARK.exec(text);
    if (!match) return objects;
    const [whole, closing, name] = match;
    const tag = name?.toLowerCase();
    at = match.index + whole.length;
    if (reasoning) {
      if (closing && tag === reasoning) reasoning = undefined;
    } else if (!tag) {
      const { end, json } = followObject(text, match.index);
      at = end;
      if (json) objects.push(json);
    } else if (closing) {
      // Some chat templates open the block in the prompt, so the reply only closes it.
      objects = [];
    } else {
      reasoning = tag;
    }
  }
}
