// The web app has no flags, so it rewords the messages that name one.

const REWORDED: [RegExp, string][] = [
  [/, (as in|or name its encoding with) --.*$/gm, "."],
  [/--columns names/g, "You ticked"],
  [/ with --(weight|model)\b/g, ""],
  [/use --n (\d+) or less/, "ask $1 or fewer"],
  [
    /^No (card that has answered|member) has .* Loosen --where\./s,
    "Nobody who has answered fits these filters. Remove one, or give it more values.",
  ],
  [/ \(--max-cost\)/, ""],
  [
    /--max-cost needs a price, and none is known for (.*)\. Give it .*/,
    "No price is known for $1, so spending cannot be capped. Choose another model, or take the cap off.",
  ],
  [
    /Say which version the people saw: --variant .*/,
    "This sheet does not say what the people saw. Choose that above, and add the sheet again.",
  ],
  [
    /Use an API, claude, codex or opencode with a model that sees, .*/,
    "Choose a model that can see pictures, or remove the picture.",
  ],
  [/another --model/g, "another model"],
  [/another --backend/g, "another to answer"],
  // Any other advice that needs a flag is left out. The first sentence gives the cause, so it stays.
  [/(?<=[.?]) (?=[A-Z-])(?:(?!\. ).)*?(?<= )--[a-z]{2}.*?(?:\.(?= )|$)/gm, ""],
];

export const withoutFlags = (message: string): string =>
  REWORDED.reduce((text, [pattern, plain]) => text.replace(pattern, plain), message);
