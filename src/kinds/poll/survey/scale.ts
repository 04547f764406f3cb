import type { SurveyQuestion } from "./question.ts";

// A scale is written from lowest to highest. Its numbers, or its English words, may show that it is not.

const LOW_WORDS = [
  "not|never|none|poor|bad|terrible|awful|worse|worst|hate|hard|difficult|oppose",
  "dis(agree|like|satisf|approv)\\w*",
  "un(likely|important|fair|happy|appeal|interest|comfort|satisf|clear)\\w*",
  "\\w+n['’]t",
];
const LOW_END = new RegExp(`\\b(${LOW_WORDS.join("|")})\\b`, "i");
const NO_POINT =
  /\b(don['’]?t know|do not know|not applicable|does not apply|n\/a|no opinion|no idea|prefer not|can['’]?t say)\b|^(not sure|unsure)$/i;
/** A number, alone or before its label: "4", or "4 - Very". */
const NUMBERED = /^([-+]?\d+(?:\.\d+)?)(?:$|\s*[-–=:.(]\s*\p{L})/u;

/** The options that close a scale without being points of it, such as "Don't know". */
export function trailingOptions(options: string[]): string[] {
  const points = options.findLastIndex((option) => !NO_POINT.test(option)) + 1;
  return points < 2 ? [] : options.slice(points);
}

function numbersOf(points: string[]): number[] | undefined {
  const numbers = points.map((point) => Number(NUMBERED.exec(point)?.[1]));
  return numbers.some(Number.isNaN) ? undefined : numbers;
}

function falls(points: string[]): boolean {
  const [startsLow, endsLow] = [points[0], points.at(-1)].map((point = "") => LOW_END.test(point));
  if (startsLow !== endsLow) return Boolean(endsLow);
  const numbers = numbersOf(points) ?? [];
  return (numbers[0] ?? 0) > (numbers.at(-1) ?? 0);
}

export const pointsOf = ({ options, last }: SurveyQuestion): string[] =>
  options.filter((option) => !last.includes(option));

/** The two highest points. */
export function topOf(points: string[]): string[] {
  const size = Math.min(2, points.length - 1);
  return falls(points) ? points.slice(0, size) : points.slice(-size);
}

/** What each point counts in a mean: its own number, or else 1, 2, 3… towards the top. */
export function valuesOfPoints(question: SurveyQuestion): number[] {
  const points = pointsOf(question);
  const topIsFirst = question.top?.includes(points[0] as string);
  return numbersOf(points) ?? points.map((_, i) => (topIsFirst ? points.length - i : i + 1));
}
