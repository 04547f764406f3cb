import { signal } from "@preact/signals";

/** What follows the # of the address. It names the view, so that Back and Reload work. */
export interface Route {
  parts: string[];
  query: URLSearchParams;
}

type Query = Record<string, string | number | readonly string[] | undefined>;

function current(): Route {
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/s);
  const decoded = (part: string): string => new URLSearchParams(`part=${part}`).get("part") ?? "";
  return { parts: path.split("/").filter(Boolean).map(decoded), query: new URLSearchParams(query) };
}

export const route = signal(current());

export function followAddress(): void {
  addEventListener("hashchange", () => {
    route.value = current();
  });
}

/** The address of a view. */
export function href(parts: string[], query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    [value ?? []].flat().map((item) => [key, String(item)]),
  );
  const search = new URLSearchParams(pairs).toString();
  return `#/${parts.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

/** With `replace`, Back passes over the view that is left. */
export function go(address: string, { replace = false } = {}): void {
  location[replace ? "replace" : "assign"](address);
}
