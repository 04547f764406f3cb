import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { agentsOf, merger, THRESHOLD } from "../../src/analysis/merge/merge.ts";

// Six topics, each with four roles' answers written by a model. Which risks are the same is model-labelled.
const topics = JSON.parse(fs.readFileSync(new URL("../fixtures/councils.json", import.meta.url), "utf8"));
const merge = merger();
const said = (...texts) => texts.map((text, i) => ({ agent: `agent-${i}`, round: 1, text }));

/** Pairs of risks from different agents: rightly merged, merged, and labelled the same. */
function pairsOf(topic, threshold) {
  const risks = Object.entries(topic.answers).flatMap(([agent, { risks }]) =>
    risks.map((text, i) => ({
      agent,
      round: 1,
      text,
      label: topic.sameRisk.findIndex((g) => g.includes(`${agent}:${i}`)),
    })),
  );
  const points = merger(threshold)(risks);
  const pairs = risks.flatMap((a, i) => risks.slice(i + 1).flatMap((b) => (a.agent === b.agent ? [] : [[a, b]])));
  const merged = pairs.filter((pair) => points.some(({ raisedBy }) => pair.every((risk) => raisedBy.includes(risk))));
  const same = ([a, b]) => a.label === b.label;
  return [merged.filter(same).length, merged.length, pairs.filter(same).length];
}

function score(counts) {
  const [right, merged, same] = counts.reduce((sum, row) => sum.map((n, i) => n + row[i]));
  return { precision: right / merged, recall: right / same };
}

describe("on labelled councils", () => {
  const thresholds = Array.from({ length: 16 }, (_, i) => (12 + i) / 100);
  const counts = thresholds.map((threshold) => topics.map((topic) => pairsOf(topic, threshold)));
  // F0.5, since a wrong merge hides a risk and a missed one only repeats it.
  const merit = ({ precision, recall }) => (precision * recall) / (0.25 * precision + recall);
  const bestWithout = (left) => {
    const merits = counts.map((row) => merit(score(row.filter((_, topic) => topic !== left))));
    return merits.indexOf(Math.max(...merits));
  };

  test("a threshold chosen on five topics carries over to the sixth", () => {
    const { precision, recall } = score(topics.map((_, left) => counts[bestWithout(left)][left]));
    expect(precision).toBeGreaterThanOrEqual(0.9);
    expect(recall).toBeGreaterThanOrEqual(0.7);
  });

  test("the threshold in use is the one that all six choose", () => {
    expect(thresholds[bestWithout(-1)]).toBe(THRESHOLD);
  });
});

test.each([
  [
    "Free users could overwhelm the support team.",
    "The support team may be overwhelmed by free users",
    "Support gets overwhelmed by tickets from free users.",
  ],
  ["No test covers the retry path.", "The retry path is not covered by any test.", "Missing tests for the retry path"],
  ["Support load could overwhelm the team.", "Support load could overwhelm the team, leaving no time for features."],
  ["Миграция может привести к потере данных клиентов.", "При миграции возможна потеря клиентских данных."],
  ["移行中に顧客データが失われる恐れがある。", "移行中に顧客データが失われる恐れがある。"],
  ["移行中に顧客データが失われる恐れがある。", "データ移行で顧客のデータを失う可能性があります。"],
  ["迁移过程中可能丢失客户数据。", "客户数据会在迁移时丢失。"],
  ["마이그레이션 중 고객 데이터가 유실될 수 있다.", "고객 데이터 유실이 마이그레이션에서 발생한다."],
  ["ข้อมูลลูกค้าอาจสูญหายระหว่างการย้ายระบบ", "การย้ายระบบทำให้ข้อมูลลูกค้าสูญหาย"],
  ["🔥🔥", "🔥🔥"],
])("merges: %s | %s", (...texts) => {
  expect(merge(said(...texts)).map(agentsOf)).toEqual([texts.map((_, i) => `agent-${i}`)]);
});

test.each([
  ["The price is too high for small teams.", "The price is too low for small teams."],
  ["A price increase could raise churn.", "A price increase could reduce churn."],
  ["Customers will pay for the upgrade.", "Customers won't pay for the upgrade."],
  ["Users will not convert without a trial.", "Users will convert without a trial."],
  ["The migration is safe to run twice.", "The migration is unsafe to run twice."],
  ["We overestimate demand for the feature.", "We underestimate demand for the feature."],
  ["We launch too early for the market.", "We launch too late for the market."],
  ["The filter accepts valid addresses.", "The filter rejects valid addresses."],
  ["Die Kunden zahlen den Aufpreis.", "Die Kunden zahlen den Aufpreis nicht."],
  ["Цена слишком высокая для малых команд.", "Цена слишком низкая для малых команд."],
  ["Клиенты будут платить за подписку.", "Клиенты не будут платить за подписку."],
  ["価格が高すぎて顧客が離れる。", "価格が安すぎて顧客が離れる。"],
  ["顧客は新機能を使う。", "顧客は新機能を使わない。"],
  ["用户会为新功能付费。", "用户不会为新功能付费。"],
  ["Сервер может не выдержать нагрузку.", "Юристы могут запретить рекламу."],
  ["サーバーが停止する可能性があります。", "法務部が広告を禁止する可能性があります。"],
  ["Customers could churn.", "Customers could be confused."],
  ["SQL injection in src/login.ts", "Memory leak in src/login.ts"],
  ["🔥🔥", "💸"],
  ["The upload route skips the permission check.", "The delete route skips the permission check."],
  ["No rate limit on uploads", "No rate limit on comments"],
  ["Unescaped HTML in the profile page.", "The invoice page has unescaped HTML."],
  ["The cart page shows the unescaped title field.", "The order page shows the unescaped address field."],
  ["Утечка памяти в обработчике входа.", "Утечка памяти в обработчике поиска."],
  ["Fuite de mémoire dans le module de paiement.", "Fuite de mémoire dans le module de recherche."],
  ["登录接口存在注入漏洞。", "搜索接口存在注入漏洞。"],
  ["ログイン画面で顧客データが失われる。", "検索画面で顧客データが失われる。"],
])("keeps apart: %s | %s", (...texts) => {
  expect(merge(said(...texts)).map(({ text }) => text)).toEqual(texts);
});

test.each([
  ["src/cart.ts", "src/order.ts"],
  ["web/index.js", "admin/index.js"],
  ["web/index.js (index.js)", "admin/index.js (index.js)"],
  ["cart.ts", "cart.test.ts"],
  ["cart.ts:12", "cart.ts:88"],
  ["app\\cart.cs", "app\\order.cs"],
  ["/checkout", "/refund"],
  ["the Dockerfile", "the Makefile"],
  ["loadCart with userId", "loadOrder with userId"],
  ["load_cart", "load_order"],
  ["load()", "save()"],
  ["`cart`", "`order`"],
  ["cart.total", "order.total"],
  ["--force", "--quiet"],
  ["the Cart class", "the Order class"],
  ["v1", "v2"],
  ["3 cases", "30 cases"],
  ["1.5 seconds", "15 seconds"],
  ["30 seconds", "30 minutes"],
  ["two weeks", "six weeks"],
  ["the $19 plan", "the $190 plan"],
  ["case -1", "case 1"],
  ["购物车.ts", "订单.ts"],
  ["the billing worker", "the export worker"],
  ["the signup form", "the signin form"],
  ["the password reset form", "the contact form"],
  ["checkout", "onboarding"],
])("%s and %s are two points, even beside a wording that names neither", (...things) => {
  const texts = things.map((thing) => `The timeout error is swallowed silently in ${thing} during a retry.`);
  const points = merge(said(...texts, "The timeout error is swallowed silently during a retry."));
  const holders = texts.map((text) => points.findIndex(({ raisedBy }) => raisedBy.some((each) => each.text === text)));
  expect(holders[0]).not.toBe(holders[1]);
});

test.each([
  ["src/cart.ts", "cart.ts"],
  ["./src/cart.ts:12", "`src/cart.ts`"],
  ["cart.ts", "loadCart() of cart.ts"],
  ["`limit` of cart.ts", "the limit of cart.ts, e.g. maxItems,"],
  ["1,000 cases", "1000 cases"],
  ["three weeks", "a 3-week span"],
])("%s and %s may be one point", (...things) => {
  const texts = things.map((thing) => `The timeout error is swallowed silently in ${thing} during a retry.`);
  expect(merge(said(...texts))).toHaveLength(1);
});

test("a path is found in text that has no spaces", () => {
  expect(merge(said("cart.tsで顧客データが失われる。", "order.tsで顧客データが失われる。"))).toHaveLength(2);
});

test("a third wording does not bridge two opposite claims", () => {
  const points = merge(said("The team price is too high.", "The team price is wrong.", "The team price is too low."));
  expect(points.filter(({ raisedBy }) => raisedBy.some(({ text }) => /high|low/.test(text)))).toHaveLength(2);
});

test("an agent that repeats itself is one voice", () => {
  const risk = (round, text) => ({ agent: "a", round, text });
  const points = merge([
    risk(1, "Data loss in migration"),
    risk(1, "data loss in migration."),
    risk(2, "The migration may lose data"),
  ]);
  expect(points.map(agentsOf)).toEqual([["a"]]);
});

test("every statement ends up in exactly one point, under words that somebody used", () => {
  const statement = fc.record({
    agent: fc.constantFrom("a", "b", "c"),
    round: fc.integer({ min: 1, max: 3 }),
    text: fc.oneof(fc.lorem(), fc.string({ unit: "grapheme" })),
  });
  fc.assert(
    fc.property(fc.array(statement, { maxLength: 15 }), (statements) => {
      const points = merge(statements);
      expect(
        points.flatMap(({ raisedBy }) => raisedBy.map((each) => statements.indexOf(each))).sort((a, b) => a - b),
      ).toEqual([...statements.keys()]);
      for (const { text, raisedBy } of points) expect(raisedBy.map((each) => each.text.trim())).toContain(text);
    }),
  );
});
