import { describe, expect, onTestFinished, test } from "vitest";
import { openBatchBackend } from "../../../src/backends/http/batch.ts";
import { startBatchProvider } from "./batch-provider.ts";
import { around, call } from "./support.ts";

const { signal } = new AbortController();
const batchOf = (id) => ({ id, size: 3, at: new Date().toISOString() });
const callsOf = (...owns) => owns.map((own) => ({ ...call, brief: { shared: "S", own } }));

describe.each(["anthropic", "openai"])("%s", (backend) => {
  async function setUp() {
    const provider = await startBatchProvider(backend, ({ user }) => {
      if (user === "late") return "expired";
      return user === "long" ? { status: 400, body: { error: { message: "prompt is too long" } } } : { text: user };
    });
    const batchBackend = await openBatchBackend({ backend, baseUrl: provider.url }, around());
    onTestFinished(() => batchBackend.close());
    const collect = async (batch) => {
      const outcomes = {};
      const { state } = await batchBackend.collect(batch, (index, outcome) => (outcomes[index] = outcome), signal);
      return { state, outcomes };
    };
    return { provider, batchBackend, collect };
  }

  test("outcomes come back to their places, and a call that lapsed has none", async () => {
    const { provider, batchBackend, collect } = await setUp();
    const text = "太贵了\u2028".repeat(30_000);
    const batch = {
      ...batchOf("p"),
      ...(await batchBackend.submit(batchOf("p"), callsOf(text, "long", "late"), signal)),
    };
    expect(await collect(batch)).toEqual({ state: "open", outcomes: {} });
    provider.finish();
    expect(await collect(batch)).toEqual({
      state: "ended",
      outcomes: { 0: expect.objectContaining({ text }), 1: { fault: expect.objectContaining({ kind: "failed" }) } },
    });
  });

  test("a batch without its remote id is told from another of the same size", async () => {
    const { provider, batchBackend, collect } = await setUp();
    await batchBackend.submit(batchOf("mine"), callsOf("a", "b", "c"), signal);
    await batchBackend.submit(batchOf("other"), callsOf("x", "y", "z"), signal);
    expect((await collect(batchOf("mine"))).state).toBe("open");
    provider.finish();
    expect((await collect(batchOf("mine"))).outcomes[0].text).toBe("a");
    expect(await collect(batchOf("unsent"))).toEqual({ state: "missing", outcomes: {} });
  });

  test.each([
    [401, false],
    [500, true],
  ])("after %i, whether the batch may have arrived is %s", async (status, unsure) => {
    const { provider, batchBackend } = await setUp();
    provider.hook = () => ({ status, body: {} });
    expect(await batchBackend.submit(batchOf("p"), callsOf("a", "b", "c"), signal)).toMatchObject({ unsure });
  });
});

test("a vendor without a batch API is refused", async () => {
  await expect(openBatchBackend({ backend: "ollama" }, around())).rejects.toThrow(/anthropic or openai/);
});
