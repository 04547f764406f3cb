import { CSSMediaRule, CSSStyleRule, calculateSpecificity, getRules, parse, resolveSelector } from "cssomnom";
import { groupBy } from "../../analysis/describe.ts";

/** Pages are read as on a laptop. */
const SCREEN_WIDTH_PX = 1280;
const PX_PER_EM = 16;
const WIDTH = /^\((?:(min|max)-width:|width([<>])=?)([\d.]+)(px|r?em)\)$/;
const PROPERTIES = ["display", "text-decoration"] as const;
/** A `style` attribute outweighs any selector, and `!important` outweighs that. */
const INLINE_WEIGHT = 1e7;
const IMPORTANT_WEIGHT = 1e8;

/** The styles of an element that bear on its text. */
export type Look = Partial<Record<(typeof PROPERTIES)[number], { value: string; weight: number }>>;

function holds(condition: string): boolean {
  const [, bound, sign, size, unit] = WIDTH.exec(condition.replace(/\s/g, "")) ?? [];
  if (!size) return /^(only )?(screen|all)$|^$/.test(condition.trim());
  const pixels = Number(size) * (unit === "px" ? 1 : PX_PER_EM);
  return bound === "min" || sign === ">" ? SCREEN_WIDTH_PX >= pixels : SCREEN_WIDTH_PX <= pixels;
}

export const appliesOnScreen = (media: string): boolean =>
  media.split(",").some((query) => query.toLowerCase().split(" and ").every(holds));

/** `text-decoration` has the longer name `text-decoration-line` too. */
const valueIn = ({ style }: CSSStyleRule, property: string): string =>
  (style.getPropertyValue(property) || style.getPropertyValue(`${property}-line`)).toLowerCase();

function isInForce(rule: CSSStyleRule): boolean {
  for (let outer = rule.parentRule; outer; outer = outer.parentRule)
    if (outer instanceof CSSMediaRule && !appliesOnScreen(outer.media.mediaText)) return false;
  return true;
}

/** The last class or id before any bracket, and the rest of the selector. */
const LAST_NAME = /^[^([\\]*([.#](?:[\w-]|\\[^\w\s])+)($|[\s.#:>+~[].*)/s;

/** Gives a selector's elements. A search of the whole page for each of thousands of rules would take minutes. */
function elementFinder(document: Document): (selector: string) => Element[] {
  const named = [...document.querySelectorAll("[class], [id]")].flatMap((element) => {
    const classes = element.getAttribute("class")?.match(/\S+/g) ?? [];
    const names = [`#${element.id}`, ...classes.map((name) => `.${name}`)];
    return names.map((name) => ({ name, element }));
  });
  const byName = groupBy(named, ({ name }) => name);
  const select = (selector: string): Element[] => {
    const [, name, rest = ""] = LAST_NAME.exec(selector.trim()) ?? [];
    if (!name) return [...document.querySelectorAll(selector)];
    const holders = byName.get(name.replace(/\\(.)/g, "$1"))?.map(({ element }) => element) ?? [];
    if (holders.length > 0 && /[+~]/.test(rest)) return [...document.querySelectorAll(selector)];
    const inside = /[\s>]/.test(rest) ? holders.flatMap((holder) => [...holder.querySelectorAll(selector)]) : [];
    return [...holders.filter((holder) => holder.matches(selector)), ...inside];
  };
  return (selector) => {
    try {
      return select(selector);
    } catch {
      // A selector that only a browser can match, such as `::before`, selects no text.
      return [];
    }
  };
}

/** Applies each rule to its elements. Asking the library for each element's style instead takes minutes on a real page. */
export function looksOf(document: Document, sheets: string[]): Map<Element, Look> {
  const looks = new Map<Element, Look>();
  const select = elementFinder(document);
  const apply = (rule: CSSStyleRule, element: Element, base: number): void => {
    const look = looks.get(element) ?? {};
    for (const property of PROPERTIES) {
      const value = valueIn(rule, property);
      const weight = base + (rule.style.getPropertyPriority(property) ? IMPORTANT_WEIGHT : 0);
      if (value && weight >= (look[property]?.weight ?? 0)) look[property] = { value, weight };
    }
    looks.set(element, look);
  };
  for (const rule of sheets.flatMap((css) => getRules(parse(css), CSSStyleRule))) {
    if (!PROPERTIES.some((property) => valueIn(rule, property)) || !isInForce(rule)) continue;
    for (const selector of (resolveSelector(rule) ?? "").split(/(?<!\\),(?![^([]*[)\]])/)) {
      const elements = select(selector);
      if (elements.length === 0) continue;
      const [ids = 0, classes = 0, tags = 0] = calculateSpecificity(selector)?.flat() ?? [];
      for (const element of elements) apply(rule, element, ids * 1e4 + classes * 100 + tags);
    }
  }
  for (const element of select("[style*=display i], [style*=line-through i]")) {
    const [rule] = getRules(parse(`a{${element.getAttribute("style")}}`), CSSStyleRule);
    if (rule) apply(rule, element, INLINE_WEIGHT);
  }
  return looks;
}
