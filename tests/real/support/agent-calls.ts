// A program: opens the backend given on stdin, makes its calls in turn and prints what came of them.
import { homedir } from "node:os";
import { json } from "node:stream/consumers";
import { agents } from "../../../src/backends/agents/adapter.ts";

const { target, calls } = await json(process.stdin);
const backend = await agents.open(target, { env: process.env, home: homedir(), dir: process.cwd() });
const outcomes = [];
for (const call of calls) outcomes.push(await backend.call(call, AbortSignal.timeout(call.timeoutMs)));
await backend.close();
console.log(JSON.stringify({ billing: backend.billing, outcomes }));
