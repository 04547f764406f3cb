import { describe, expect, onTestFinished, test } from "vitest";
import { openBatchCourier } from "../../src/backends/http/batch.ts";
import { startBatchProvider } from "./batch-provider.ts";
import { around, call } from "./support.ts";

const { signal } = new AbortController();
const parcelOf = (id) => ({ id, size: 3, at: new Date().toISOString() });
const callsOf = (...owns) => owns.map((own) => ({ ...call, brief: { shared: "S", own } }));

describe.each(["anthropic", "openai"])("%s", (backend) => {
  async function setUp() {
    const provider = await startBatchProvider(backend, ({ user }) => {
      if (user === "late") return "expired";
      return user === "long" ? { status: 400, body: { error: { message: "prompt is too long" } } } : { text: user };
    });
    const courier = await openBatchCourier({ backend, baseUrl: provider.url }, around());
    onTestFinished(() => courier.close());
    const collect = async (parcel) => {
      const outcomes = {};
      const { state } = await courier.collect(parcel, (index, outcome) => (outcomes[index] = outcome), signal);
      return { state, outcomes };
    };
    return { provider, courier, collect };
  }

  test("outcomes come back to their places, and a call that lapsed has none", async () => {
    const { provider, courier, collect } = await setUp();
    const text = "太贵了\u2028".repeat(30_000);
    const parcel = {
      ...parcelOf("p"),
      ...(await courier.submit(parcelOf("p"), callsOf(text, "long", "late"), signal)),
    };
    expect(await collect(parcel)).toEqual({ state: "open", outcomes: {} });
    provider.finish();
    expect(await collect(parcel)).toEqual({
      state: "ended",
      outcomes: { 0: expect.objectContaining({ text }), 1: { fault: expect.objectContaining({ kind: "failed" }) } },
    });
  });

  test("a parcel without its ticket is told from another of the same size", async () => {
    const { provider, courier, collect } = await setUp();
    await courier.submit(parcelOf("mine"), callsOf("a", "b", "c"), signal);
    await courier.submit(parcelOf("other"), callsOf("x", "y", "z"), signal);
    expect((await collect(parcelOf("mine"))).state).toBe("open");
    provider.finish();
    expect((await collect(parcelOf("mine"))).outcomes[0].text).toBe("a");
    expect(await collect(parcelOf("unsent"))).toEqual({ state: "missing", outcomes: {} });
  });

  test.each([
    [401, false],
    [500, true],
  ])("after %i, whether the parcel may have arrived is %s", async (status, unsure) => {
    const { provider, courier } = await setUp();
    provider.hook = () => ({ status, body: {} });
    expect(await courier.submit(parcelOf("p"), callsOf("a", "b", "c"), signal)).toMatchObject({ unsure });
  });
});

test("a vendor without a batch API is refused", async () => {
  await expect(openBatchCourier({ backend: "ollama" }, around())).rejects.toThrow(/anthropic or openai/);
});
