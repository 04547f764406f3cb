import { expect, test } from "vitest";
import { parseLadder } from "../../../src/spec/variants.ts";
import { PITCH, POPULATION, populationProject } from "./panel.ts";

const amounts = (prices) => parseLadder(`price=${prices}`).rungs.map(({ value }) => value);

test.each([
  ["£950,£1.1k,£2K", [950, 1100, 2000]],
  ["40 kr,60 kr", [40, 60]],
  ["40kr,60kr", [40, 60]],
  ["40Kč,60Kč", [40, 60]],
  ["0,€7/week,€12 / Week", [0, 7, 12]],
  ["1 euro,3 euros", [1, 3]],
  ["0.125,1.2500,1250.125", [0.125, 1.25, 1250.125]],
  ["¥900,¥500", [500, 900]],
])("the ladder %s is read as %j", (prices, values) => expect(amounts(prices)).toEqual(values));

test.each([
  ["900 zł,2.400 zł", /"2.400 zł" may mean 2400 or 2.4/],
  ["50p,£1", /"50p" and "£1" are not in the same unit/],
  ["€10,£12", /same unit/],
  ["€9 a week,€30 a month", /same unit/],
  ["$900k,$1.5m", /same unit/],
  ["$2,500", /no thousands separator/],
  ["7,90 €,120 €", /same unit/],
  ["900 kr,1 400 kr", /"1 400 kr" is not a price/],
  ["1'200,1'400", /is not a price/],
  ["−5,−9", /is not a price/],
  [".50,.75", /is not a price/],
  ["$5 for 2,$9 for 5", /is not a price/],
  ["10% off,25% off", /is a discount/],
  ["5,5", /different prices/],
])("the ladder %s is refused with the cause", (prices, cause) => expect(() => amounts(prices)).toThrow(cause));

test("the amounts are echoed before the run and in its tally", async () => {
  const { moot, study } = await populationProject();
  const flags = [POPULATION, "--n", 3, PITCH, "--ladder", "price=£950,£1.1k"];
  expect((await moot("init", study, ...flags)).all).toContain("read as 950 and 1100");
  expect((await moot("tally", "latest")).out).toContain("read as 950 and 1100");
});
