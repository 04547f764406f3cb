// The server writes addresses too, into the report.

type Query = Record<string, string | number | readonly string[] | undefined>;

/** The address of a view. */
export function href(parts: string[], query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    [value ?? []].flat().map((item) => [key, String(item)]),
  );
  const search = new URLSearchParams(pairs).toString();
  return `#/${parts.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

/** The parts of the address that shows what a card, an item or one job was sent and said. */
export const cardParts = (run: string, unit: string): string[] => ["run", run, "card", unit];
