import { signal } from "@preact/signals";

export { href } from "./address.ts";

/** What follows the # of the address. It names the view, so that Back and Reload work. */
export interface Route {
  parts: string[];
  query: URLSearchParams;
}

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

/** With `replace`, Back passes over the view that is left. */
export function go(address: string, { replace = false } = {}): void {
  location[replace ? "replace" : "assign"](address);
}
