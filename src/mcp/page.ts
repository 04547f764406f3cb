const PAGE_ITEMS = 50;
const PAGE_CHARACTERS = 20_000;

/** One page of a result. Every long list, table and text is cut to that page, and `paged` gives their whole sizes. */
export function pageOf(result: object, page: number): Record<string, unknown> {
  const paged: Record<string, { total: number; pages: number }> = {};
  const cut = <T extends string | unknown[]>(whole: T, size: number, place: string): T => {
    if (whole.length <= size) return whole;
    paged[place] = { total: whole.length, pages: Math.ceil(whole.length / size) };
    return whole.slice((page - 1) * size, page * size) as T;
  };
  const visit = (value: unknown, place: string): unknown => {
    if (typeof value === "string") return cut(value, PAGE_CHARACTERS, place);
    if (Array.isArray(value)) return cut(value, PAGE_ITEMS, place).map((item, i) => visit(item, `${place}[${i}]`));
    if (typeof value !== "object" || value === null) return value;
    const entries = cut(Object.entries(value), PAGE_ITEMS + 10, place);
    return Object.fromEntries(entries.map(([key, inner]) => [key, visit(inner, place ? `${place}.${key}` : key)]));
  };
  const shown = visit(result, "") as Record<string, unknown>;
  return Object.keys(paged).length ? { ...shown, page, paged } : shown;
}
