/** How models mark their reasoning where a server leaves it in the text: what opens it, and what closes it. */
const REASONING_MARKS: [open: RegExp, close: RegExp][] = [
  [/<(?:\w{1,20}:)?think>/, /<\/(?:\w{1,20}:)?think>/],
  [/<thinking>/, /<\/thinking>/],
  [/<thought>/, /<\/thought>/],
  [/<reasoning>/, /<\/reasoning>/],
  // gpt-oss. A server that strips special tokens leaves "assistantfinal".
  [/<\|channel\|>\s?(?:analysis|commentary)/, /<\|channel\|>\s?final|assistantfinal/],
  // Gemma and MedGemma
  [/<\|channel>\s?thought/, /<channel\|>/],
  [/<unused94>/, /<unused95>/],
  // Magistral, Kimi, Command and OpenThinker
  [/\[THINK\]/, /\[\/THINK\]/],
  [/◁think▷/, /◁\/think▷/],
  [/<\|START_THINKING\|>/, /<\|END_THINKING\|>/],
  [/<\|begin_of_thought\|>/, /<\|end_of_thought\|>/],
];

const MARKS = REASONING_MARKS.flat().map((mark) => `(${mark.source})`);
/** The start of an object, or a mark. Each mark has a group of its own, in the order of the table. */
const LANDMARK = new RegExp([/\{(?=\s{0,200}")/.source, ...MARKS].join("|"), "gi");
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

/** Which row of the table a landmark is from, and whether it closes. Nothing for the start of an object. */
function markOf(match: RegExpExecArray): { row: number; closes: boolean } | undefined {
  const group = match.slice(1).findIndex(Boolean);
  return group < 0 ? undefined : { row: Math.floor(group / 2), closes: group % 2 === 1 };
}

/**
 * The outermost JSON objects of a reply, leaving out its reasoning. A mark inside an object's text is just text.
 * Each character is passed once, so time is linear.
 */
export function scanObjects(text: string): string[] {
  let objects: string[] = [];
  let openRow: number | undefined;
  for (let at = 0; ; ) {
    LANDMARK.lastIndex = at;
    const match = LANDMARK.exec(text);
    if (!match) return objects;
    const mark = markOf(match);
    at = match.index + match[0].length;
    if (openRow !== undefined) {
      if (mark?.closes && mark.row === openRow) openRow = undefined;
    } else if (!mark) {
      const { end, json } = followObject(text, match.index);
      at = end;
      if (json) objects.push(json);
    } else if (mark.closes) {
      // Some chat templates open the block in the prompt, so the reply only closes it.
      objects = [];
    } else {
      openRow = mark.row;
    }
  }
}
