import type { Figure } from "./figure.ts";
import type { Rules, Traffic } from "./provider.ts";
import { type Command, inRepository, type Measured, type Stage } from "./stage.ts";

export const PITCH =
  "Tallybook drafts a small shop's invoices from its calendar, checks them against the bank and chases late payers. " +
  "It takes ten minutes to set up and costs $29 a month, with no contract.";

/** The flags of a buyer panel. It is the job of most scenarios. */
export function panelOf(stage: Stage, units: number): Command {
  stage.write("pitch.md", PITCH);
  return ["--preset", "buyer-panel", "--context", "pitch=pitch.md", "--n", units, "--seed", 1, "--approved"];
}

/** Without the calls that sort open answers, so that there is one call for each unit, as peers make. */
export const runPanel = (stage: Stage, units: number): Command => ["run", ...panelOf(stage, units), "--no-themes"];

export const on = (url: string): Command => ["--backend", "openai", "--base-url", `${url}/v1`, "--model", "mock"];

/** Makes a provider the user's own default, with no limit on a run's size. */
export function useProvider(stage: Stage, url: string): void {
  stage.write(`${stage.home}/.moot/config.yml`, {
    backend: "openai",
    baseUrl: `${url}/v1`,
    model: "mock",
    budget: 100_000,
  });
}

/** The command that runs one of the benchmark's own programs. */
export const withTypeScript = (file: string): Command => [
  process.execPath,
  "--import",
  import.meta.resolve("tsx"),
  inRepository(file),
];

export function expectCount(what: string, actual: number, expected: number): void {
  if (actual !== expected) throw new Error(`Expected ${expected} ${what}, and counted ${actual}.`);
}

/** Does some work against a new provider, which must answer exactly `calls` calls if that is given. */
export async function withProvider<T extends object>(
  stage: Stage,
  { calls, ...rules }: Rules & { calls?: number },
  work: (url: string) => Promise<T>,
): Promise<T & Traffic> {
  const server = await stage.serve([...withTypeScript("bench/provider.ts"), JSON.stringify(rules)], /http:\S+\n/);
  const result = await work(server.match.trim());
  const traffic: Traffic = JSON.parse((await server.stop()).split("\n").at(-1) ?? "");
  if (calls !== undefined) expectCount("answered calls", traffic.answered, calls);
  return { ...result, ...traffic };
}

/** The three costs of a command. */
export function costsOf(who: string, measured: Measured, wall: Partial<Figure> = {}, mostMegabytes?: number): Figure[] {
  return [
    { name: `${who}: wall`, value: measured.seconds, unit: "s", ...wall },
    { name: `${who}: CPU`, value: measured.cpuSeconds, unit: "s" },
    { name: `${who}: peak memory`, value: measured.megabytes, unit: "MB", most: mostMegabytes },
  ];
}

const JURY = {
  schemaVersion: 1,
  id: "tickets",
  kind: "jury",
  title: "Sort the tickets",
  units: { source: "list", list: ["support", "engineering", "product"].map((lens) => ({ lens })) },
  brief: { template: "brief.md" },
  answer: { required: ["reason", "isBug"], fields: { reason: { type: "string" }, isBug: { type: "boolean" } } },
  disclosure: "A mock gave these labels.",
};

/** Writes jury.json, its brief, and items.csv. */
export function writeJury(stage: Stage, count: number): void {
  const rows = Array.from(
    { length: count },
    (_, n) => `T${n},The export of invoice ${n} stops halfway and shows no error.`,
  );
  stage.write("items.csv", ["id,text", ...rows].join("\n"));
  stage.write("jury.json", JURY);
  stage.write("brief.md", "You work in {{card.lens}}. Does {{item}} report a bug?");
}
