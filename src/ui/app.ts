import fs from "node:fs";
import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { MootError } from "../error.ts";
import { describeFailure } from "../failure.ts";
import { html } from "../render/markup.ts";
import type { Context } from "../runner/context.ts";
import { invalidInput, MAX_DOCUMENT_BYTES, MIB } from "../spec/source.ts";
import { bundled } from "../store/project.ts";
import { withoutFlags } from "../text/flagless.ts";
import type { AnyAction } from "./actions/action.ts";
import { guard, type Secrets } from "./guard.ts";

/** The largest file that Moot reads, in Base64, and what goes with it. */
const MAX_REQUEST_BYTES = (MAX_DOCUMENT_BYTES * 4) / 3 + MIB;

const ASSETS = { "app.js": "text/javascript", "app.css": "text/css" };

const STATUSES: Record<string, 400 | 404 | 500> = { "not-found": 404, system: 500, internal: 500 };

const shell = (token: string): string =>
  html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Moot</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/app.css?token=${token}">
<script type="module" src="/app.js?token=${token}"></script>
</head>
<body><noscript>Moot's web app needs JavaScript.</noscript></body>
</html>
`.markup;

function refuseSize(): never {
  throw invalidInput(`That is too large. A file may have ${MAX_DOCUMENT_BYTES / MIB} MiB at most.`);
}

function refuseBody(): never {
  throw invalidInput("The request is not JSON.");
}

/** The page, its two files, and one address for each action. */
export function createApp(actions: Record<string, AnyAction>, secrets: Secrets, context: Context) {
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use(guard(secrets));
  app.get("/", (c) => c.html(shell(secrets.token)));
  for (const [name, type] of Object.entries(ASSETS)) {
    const text = fs.readFileSync(bundled("dist", "ui", name), "utf8");
    app.get(`/${name}`, (c) => c.body(text, 200, { "Content-Type": `${type}; charset=utf-8` }));
  }
  app.post("/api/:name", bodyLimit({ maxSize: MAX_REQUEST_BYTES, onError: refuseSize }), async (c) => {
    const name = c.req.param("name");
    const action = Object.hasOwn(actions, name) ? actions[name] : undefined;
    if (!action) throw new MootError("not-found", "The web app has no such action.");
    const input = await c.req.json().catch(refuseBody);
    return c.json((await action(input as never, context)) as object);
  });
  app.onError((error, c) => {
    const failure = describeFailure(error);
    failure.error.message = withoutFlags(failure.error.message);
    return c.json(failure, STATUSES[failure.error.code] ?? 400);
  });
  return app;
}
