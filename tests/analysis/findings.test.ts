import { describe, expect, test } from "vitest";
import { sameFindings } from "../../src/analysis/merge/findings.ts";

const at = (by, text, line, file = "cart.ts") => ({ by, text, file, line });
const groups = (...findings) => sameFindings(findings).map((group) => group.map((each) => findings.indexOf(each)));
const joins = (a, b) => groups(a, b).length === 1;

const DISCOUNT = "The discount is subtracted twice from the basket total";
const REWORDED = "Basket total has its discount subtracted a second time";

describe("findings of one defect", () => {
  test("groups and members keep the order given", () => {
    expect(groups()).toEqual([]);
    const other = { by: "b", text: "The retry timer is never cancelled" };
    expect(groups({ by: "a", text: DISCOUNT }, other, { by: "b", text: REWORDED })).toEqual([[0, 2], [1]]);
  });

  test("one reviewer's findings never join, even through another's", () => {
    expect(groups(at("a", DISCOUNT, 5), at("a", DISCOUNT, 5), at("b", DISCOUNT, 5))).toEqual([[0, 2], [1]]);
  });

  test.each(["No", "?", "", "空"])("the identical text %j joins at one place", (text) => {
    expect(joins(at("a", text, 5), at("b", text, 5))).toBe(true);
  });

  test("the same slip in another file, or far away, is another finding", () => {
    expect(joins(at("a", DISCOUNT, 5), at("b", DISCOUNT, 5, "order.ts"))).toBe(false);
    expect(joins(at("a", DISCOUNT, 5), at("b", DISCOUNT, 60))).toBe(false);
    expect(joins(at("a", DISCOUNT, 5), at("b", REWORDED, 11))).toBe(true);
  });

  test("a finding without a place joins one place, and does not bridge two", () => {
    expect(groups(at("a", DISCOUNT, 5), { by: "b", text: DISCOUNT }, at("c", DISCOUNT, 60))).toEqual([[0, 1], [2]]);
  });

  test("a slip repeated on neighbouring lines pairs up by line", () => {
    const [first, second] = [(by) => at(by, DISCOUNT, 5), (by) => at(by, DISCOUNT, 6)];
    expect(groups(first("a"), second("a"), second("b"), first("b"))).toEqual([
      [0, 3],
      [1, 2],
    ]);
  });

  test.each([
    ["Off-by-one in the loop condition", "The loop reads past the end of the array"],
    ["The tax rate is applied before rounding, so invoices are a cent short", "Rounding should come first, then tax"],
  ])("little likeness is enough nearby: %s", (a, b) => {
    expect(joins(at("a", a, 5), at("b", b, 7))).toBe(true);
    expect(joins(at("a", a, 5), at("b", b, 13))).toBe(false);
  });

  test.each([
    ["SQL injection in the customer lookup query", "Missing await on the customer lookup query"],
    ["`reply.sendStatus` gets the wrong number", "`reply.sendStatus` is deprecated"],
    ["The password is logged", "The password is compared loosely"],
  ])("different defects on one line stay apart: %s", (a, b) => {
    expect(joins(at("a", a, 5), at("b", b, 5))).toBe(false);
  });

  test.each([6, 11, undefined])("one sort of defect in different things stays apart, at lines 5 and %s", (line) => {
    expect(joins(at("a", "`buyer` may be null", 5), at("b", "`coupon` may be null", line))).toBe(false);
  });
});
