/** A call for a backend. `shared` and `own` are the parts of its brief. */
export const callOf = ({ shared = "Judge the pitch.", own = "You are a baker.", ...rest } = {}) => ({
  run: "test",
  brief: { shared, own },
  schema: { type: "object", properties: { buy: { type: "boolean" } }, required: ["buy"], additionalProperties: false },
  maxOutputTokens: 1000,
  timeoutMs: 100_000,
  seed: 1,
  ...rest,
});
