import { expect, test } from "vitest";
import { startProvider } from "../support/provider.ts";
import { ask, call } from "./support.ts";

test.each(["openai", "anthropic", "openrouter", "google", "ollama"])("%s answers a call", async (backend) => {
  const usage = { input: 900, output: 30, cacheRead: 700, cacheWrite: 100 };
  const provider = await startProvider(() => ({ usage }));
  const outcome = await ask({ backend, baseUrl: provider.url, model: "m" });
  expect(outcome).toMatchObject({ model: "m", usage });
  expect(JSON.parse(outcome.text)).toMatchObject({ buy: true, score: 1, plan: "free" });
  expect(provider.requests).toMatchObject([{ system: call.brief.shared, user: call.brief.own }]);
  expect(provider.requests[0].body).not.toHaveProperty("temperature");
});
