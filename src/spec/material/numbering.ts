import { child, findAll, setting, type Xml } from "../office/xml.ts";

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
/** Beyond it, neither letters nor Roman numerals are of use. */
const HIGHEST_SPELT = 3999;

function roman(number: number): string {
  const [letters, value] = ROMAN.find(([, size]) => size <= number) ?? [];
  return value ? letters + roman(number - value) : "";
}

/** `style` is Word's name for it, such as `lowerLetter`, or PowerPoint's, such as `alphaLcPeriod`. */
export function numeral(number: number, style = ""): string {
  if (!(number >= 1 && number <= HIGHEST_SPELT)) return String(number);
  const inCase = (text: string): string => (/^upper|Uc/.test(style) ? text.toUpperCase() : text);
  if (/roman/i.test(style)) return inCase(roman(number));
  if (!/Letter|^alpha/.test(style)) return String(number);
  return inCase(String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26)));
}

/** Gives the bullet or the number of each paragraph of a Word list, when called in the order of the document. */
export function listMarkers(numbering: Xml | undefined): (list: string, depth: number) => string {
  const lists = new Map(findAll(numbering, "num").map((list) => [list.attributes.numId, list]));
  const designs = findAll(numbering, "abstractNum");
  const counters = new Map<Xml, number[]>();
  const begun = new Set<string>();
  const atDepth = (parent: Xml | undefined, name: string, depth: number): Xml | undefined =>
    findAll(parent, name).find(({ attributes }) => Number(attributes.ilvl) === depth);

  function designOf(list: Xml | undefined): Xml | undefined {
    const design = designs.find(({ attributes }) => attributes.abstractNumId === setting(list, "abstractNumId"));
    const link = setting(design, "numStyleLink");
    return link ? designs.find((other) => setting(other, "styleLink") === link) : design;
  }

  return (id, depth) => {
    const list = lists.get(id);
    const design = designOf(list);
    const levelAt = (at: number) => child(atDepth(list, "lvlOverride", at), "lvl") ?? atDepth(design, "lvl", at);
    if (!design || !levelAt(depth)) return "";
    const indent = "  ".repeat(depth);
    if (setting(levelAt(depth), "numFmt") === "bullet") return `${indent}- `;
    const startAt = (at: number): number => Number(setting(levelAt(at), "start") ?? 1);
    // Lists of one design count on from each other, unless one names its own start.
    const before = counters.get(design) ?? [];
    const restart = begun.has(`${id} ${depth}`)
      ? undefined
      : setting(atDepth(list, "lvlOverride", depth), "startOverride");
    begun.add(`${id} ${depth}`);
    const counts = Array.from({ length: depth }, (_, at) => before[at] ?? startAt(at));
    counts.push(restart ? Number(restart) : (before[depth] ?? startAt(depth) - 1) + 1);
    counters.set(design, counts);
    const marker = (setting(levelAt(depth), "lvlText") ?? "").replace(/%(\d)/g, (_, place) => {
      const style = setting(levelAt(place - 1), "numFmt");
      return style === "none" ? "" : numeral(counts[place - 1] ?? 1, style);
    });
    return marker && `${indent}${marker} `;
  };
}
