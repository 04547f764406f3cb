import { scratchProject } from "./project.ts";

// A model whose open answers have planted themes, and which sorts by the words that plant them.

export const THEMES = { price: "It costs too much", taste: "It tastes good", time: "It saves time" };

export const isSorting = ({ system }) => system.startsWith("You are sorting texts");

const itemsUnder = (heading, brief) =>
  brief
    .split(`# ${heading}\n\n`)[1]
    ?.split("\n\n")[0]
    .split("\n")
    .map((line) => line.replace(/^\d+\. /, ""));

export const textsIn = (brief) => itemsUnder("Texts", brief);

/** Its answer to a brief. A text gets each theme whose word it holds, in the order in which it holds them. */
export function sorted(brief, names = THEMES) {
  const given = itemsUnder("Themes", brief);
  const words = Object.keys(THEMES);
  const numberOf = (word) =>
    given ? given.findIndex((line) => line.includes(names[word]) || line.includes(word)) + 1 : words.indexOf(word) + 1;
  const numbersOf = (text) => (text.match(/price|taste|time/g) ?? []).map(numberOf).filter(Boolean);
  return {
    themes: given ? undefined : words.map((word, i) => ({ number: i + 1, name: names[word] })),
    sorted: Object.fromEntries(textsIn(brief).map((text, i) => [i + 1, numbersOf(text)])),
  };
}

/** Of every twelve cards, four buy: three for taste, and one for time and taste. Of the others, six mind the price. */
export function plantedVote(number) {
  const place = number % 12;
  const buys = place < 4;
  const words = ["taste", "taste", "taste", "time and taste", ...Array(6).fill("price"), "nothing", "time"];
  return { buys, reason: `Card ${number} thinks of ${words[place]}.` };
}

export const numberIn = (brief) => Number(/\b[A-Z](\d{3,})\b/.exec(brief)[1]);

/** For `startProvider`. `answer(number, brief, request)` gives a card's answer, and `sort(brief, request)` a whole reply. */
export const playing =
  (answer = plantedVote, sort = (brief) => ({ answer: sorted(brief) })) =>
  (request) => {
    const brief = `${request.system}\n\n${request.user}`;
    if (isSorting(request)) return sort(brief, request);
    const reply = answer(numberIn(brief), brief, request);
    return reply.status || reply.text ? reply : { answer: reply };
  };

/** By theme: how many gave it. Themes that nobody gave are left out. */
export const countsOf = ({ themes }, pick = (theme) => theme) =>
  Object.fromEntries(themes.map((theme) => [theme.name ?? "none", pick(theme).count]).filter(([, count]) => count));

/** A project with a survey of these questions, and `n` people who each wear a number. */
export function surveyProject(n, questions, more = {}) {
  const people = Array.from({ length: n }, (_, i) => `P${String(i + 1).padStart(3, "0")}`);
  const project = scratchProject({
    "survey.json": { title: "Soup", questions, ...more },
    "people.csv": ["badge", ...people].join("\n"),
  });
  return {
    ...project,
    survey: [
      "--survey",
      "survey.json",
      "--population",
      "people.csv",
      "--columns",
      "badge",
      "--n",
      n,
      "--seed",
      7,
      "--approved",
    ],
  };
}

/** A run's rows, as its export gives them. */
export const exported = async ({ moot }) =>
  (await moot("export", "latest", "--format", "jsonl")).out
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const TWO_SOUPS = { pitch: ["Cheap", "Fine"].map((label) => ({ label, text: `${label} soup` })) };
