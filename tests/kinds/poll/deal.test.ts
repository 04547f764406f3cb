import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { quotas } from "../../../src/analysis/quotas.ts";
import { randomStream } from "../../../src/analysis/random.ts";
import { dealProfile } from "../../../src/kinds/poll/deal/profile.ts";
import { parseProfile, profileSchema } from "../../../src/spec/profile.ts";

const dimension = (name, shares, more = {}) => ({
  name,
  values: Object.entries(shares).map(([value, share]) => ({ value, share, ...more[value] })),
});
const parse = (profile) =>
  parseProfile({ name: "p.json", text: JSON.stringify({ schemaVersion: 1, ...profile }, null, 1) });
const deal = (profile, n, seed = 7) => dealProfile(parse(profile), { n, seed, idPrefix: "B" });
const tally = (cards, { name, values }) =>
  values.map(({ value }) => cards.filter((card) => card[name] === value).length);

const cyclists = {
  dimensions: [
    dimension(
      "rider",
      { commuter: 0.45, weekend: 0.4, racer: 0.15 },
      {
        commuter: { ranges: { km: [1000, 4000] } },
        weekend: { ranges: { km: [200, 900] } },
        racer: { ranges: { km: [5000, 9000] } },
      },
    ),
    dimension("home", { flat: 0.2, house: 0.5, farm: 0.3 }, { farm: { note: "far from any shop" } }),
  ],
  ranges: { age: [24, 38], hours: [1.5, 12] },
  pools: { worry: ["theft", "rain", "hills"] },
};

test("a seed deals the same card in every release", () => {
  expect(deal(cyclists, 30)[0]).toMatchInlineSnapshot(`
    {
      "age": 32,
      "home": "farm",
      "home_note": "far from any shop",
      "hours": 8.99,
      "id": "B001",
      "km": 561,
      "rider": "weekend",
      "worry": "hills",
    }
  `);
  expect(deal(cyclists, 30, 8)).not.toEqual(deal(cyclists, 30));
  expect(deal(cyclists, 1000).at(-1).id).toBe("B1000");
  expect(deal(cyclists, 1000)[0].id).toBe("B0001");
});

test("a tie of remainders goes to the value declared first", () => {
  expect(quotas([0.45, 0.4, 0.15], 20)).toEqual([9, 8, 3]);
  expect(quotas([0.45, 0.4, 0.15], 30)).toEqual([14, 12, 4]);
});

test("any shares are met to within one card, and any range is kept", () => {
  const weights = fc.array(fc.integer({ min: 1, max: 100 }), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(weights, fc.integer({ min: 1, max: 300 }), fc.nat(), (parts, n, seed) => {
      const total = parts.reduce((a, b) => a + b);
      const kind = dimension("kind", Object.fromEntries(parts.map((part, i) => [`v${i}`, part / total])));
      const cards = deal({ dimensions: [kind], ranges: { whole: [-2, 1e12], part: [0.004, 0.996] } }, n, seed);
      expect(cards).toHaveLength(n);
      for (const [i, count] of tally(cards, kind).entries())
        expect(Math.abs(count - (n * parts[i]) / total)).toBeLessThan(1);
      expect(
        cards.every(
          ({ whole, part }) => Number.isInteger(whole) && whole >= -2 && whole <= 1e12 && part > 0 && part < 1,
        ),
      ).toBe(true);
    }),
  );
});

test("a span wider than one word is drawn from in full", () => {
  const stream = randomStream(1);
  expect(Math.max(...Array.from({ length: 50 }, () => stream.below(1e12)))).toBeGreaterThan(5e11);
});

test("whenever some deal avoids the exclusions, one is found, with every quota exact", () => {
  const person = fc.tuple(fc.nat(3), fc.nat(3), fc.nat(2));
  fc.assert(
    fc.property(
      fc.array(person, { minLength: 1, maxLength: 12 }),
      fc.integer({ min: 1, max: 20 }),
      fc.nat(),
      (people, copies, seed) => {
        // Only pairs of values that none of these people has are excluded, so a deal exists.
        const dimensions = ["a", "b", "c"].map((name, d) => {
          const shareOf = (value) => people.filter((values) => values[d] === value).length / people.length;
          return dimension(name, Object.fromEntries([0, 1, 2, 3].map((value) => [`v${value}`, shareOf(value)])));
        });
        const exclude = [
          [0, 1],
          [1, 2],
        ].flatMap(([d, e]) =>
          [0, 1, 2, 3].flatMap((x) =>
            [0, 1, 2, 3]
              .filter((y) => !people.some((values) => values[d] === x && values[e] === y))
              .map((y) => ({ ["abc"[d]]: `v${x}`, ["abc"[e]]: `v${y}` })),
          ),
        );
        const n = people.length * copies;
        const cards = deal({ dimensions, exclude }, n, seed);
        for (const dealt of dimensions)
          expect(tally(cards, dealt)).toEqual(dealt.values.map(({ share }) => Math.round(share * n)));
        expect(
          cards.filter((card) => exclude.some((rule) => Object.keys(rule).every((key) => card[key] === rule[key]))),
        ).toEqual([]);
      },
    ),
  );
});

test("an exclusion may list values, and a card's ranges and note follow its final values", () => {
  const cards = deal({ ...cyclists, exclude: [{ rider: ["commuter", "racer"], home: "farm" }] }, 200);
  const farmers = cards.filter(({ home }) => home === "farm");
  expect(farmers).toHaveLength(60);
  expect(farmers.every(({ rider, km, home_note }) => rider === "weekend" && km <= 900 && home_note)).toBe(true);
  expect(deal({ ...cyclists, exclude: [] }, 30)).toEqual(deal(cyclists, 30));
});

test("exclusions that the quotas cannot meet are refused", () => {
  const exclude = [{ rider: ["commuter", "weekend"], home: "house" }];
  expect(() => deal({ ...cyclists, exclude }, 40)).toThrow(/No deal of 40 cards.*exclude\[0\]/);
});

test("a bad profile gets all its problems at once", () => {
  const bad = {
    dimensions: [
      {
        name: "lens",
        values: [
          { value: "x", share: 60, ranges: { age: [9, 1] } },
          { value: "x", share: 40 },
        ],
      },
      dimension("plan", { free: 0.5, paid: 0.4 }),
    ],
    ranges: { age: [1, 2], size: [3] },
    pool: {},
    exclude: [{ plan: "fre", lans: "x" }, { plan: "paid" }],
  };
  for (const problem of [
    /p\.json:\d+: dimensions\[0\]\.values\[0\]\.share must be at most 1/,
    /ranges\.age must give the lower bound first/,
    /ranges\.size must be a range of two numbers/,
    /unknown key "pool". Did you mean "pools"/,
    /total 100, not 1. Write 45% as 0.45/,
    /shares of "plan" that total 0.9/,
    /repeats "x"/,
    /same ranges as the first value \(age\), not none/,
    /"lens", which is reserved/,
    /"age", which is already in use/,
    /unknown value "fre". Did you mean "free"/,
    /unknown dimension "lans". Did you mean "lens"/,
    /exclude\[1\] must name two or more/,
  ])
    expect(() => parse(bad)).toThrow(problem);
});

test("any JSON in any part gives a profile or a clear refusal", () => {
  const part = fc.constantFrom("dimensions", "ranges", "pools", "exclude");
  fc.assert(
    fc.property(part, fc.jsonValue({ maxDepth: 3 }), (key, value) => {
      try {
        expect(deal({ ...cyclists, [key]: value }, 3)).toHaveLength(3);
      } catch (error) {
        expect(error.code).toBe("invalid-input");
      }
    }),
  );
});

test("the schema converts for editors", () => {
  expect(z.toJSONSchema(profileSchema, { io: "input" }).required).toEqual(["schemaVersion", "dimensions"]);
});
