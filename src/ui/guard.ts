import { timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { digest } from "../text/digest.ts";

export interface Secrets {
  /** Every request carries it in its address. A cookie would also go to other programs on this machine. */
  token: string;
  /** It buys the token, once. */
  ticket?: string;
}

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

const HEADERS = {
  "Content-Security-Policy": POLICY.join("; "),
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  // Under no-referrer, a browser sends its own origin as "null".
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

const NEEDS_TOKEN = 'This address is incomplete, or from an earlier start. Open the one that "moot ui" printed.';

const matches = (given = "", secret = ""): boolean =>
  secret !== "" && timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(secret)));

/** Admits only the app's own page. Checking Host defeats a web site whose name resolves to this machine. */
export function guard(secrets: Secrets): MiddlewareHandler<{ Bindings: HttpBindings }> {
  return async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const { localPort } = c.env.incoming.socket;
    const hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${localPort}`).host);
    const host = c.req.header("Host") ?? "";
    if (!hosts.includes(host)) return c.text("Moot answers only at the address that it printed.", 403);
    const origin = c.req.header("Origin");
    if (origin !== undefined && origin !== `http://${host}`) return c.text("Moot answers only its own page.", 403);
    if (matches(c.req.query("ticket"), secrets.ticket)) {
      secrets.ticket = undefined;
      return c.redirect(`/?token=${secrets.token}`);
    }
    return matches(c.req.query("token"), secrets.token) ? next() : c.text(NEEDS_TOKEN, 401);
  };
}
