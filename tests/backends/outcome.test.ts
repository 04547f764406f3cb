import { expect, test } from "vitest";
import { checked } from "../../src/backends/outcome.ts";

test("a caller's backend that is a class still says what its model is shown", () => {
  class Prefixing {
    name = "mine";
    #prefix = "Be brief. ";
    call = async () => ({ text: "{}" });
    briefOf({ brief }) {
      return { ...brief, own: this.#prefix + brief.own };
    }
  }
  const brief = checked(new Prefixing()).briefOf({ brief: { shared: "", own: "Why?" } });
  expect(brief.own).toBe("Be brief. Why?");
});
