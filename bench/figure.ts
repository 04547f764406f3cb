/** One measurement. `least` and `most` are its target. */
export interface Figure {
  name: string;
  value: number;
  unit?: "s" | "ms" | "MB" | "x";
  ideal?: number;
  least?: number;
  most?: number;
}

export interface Options {
  /** Small jobs, which show only that a scenario works. */
  quick: boolean;
  model?: string;
  /** Programs installed elsewhere, by the name of their flag. */
  paths: Partial<Record<"althing" | "edsl" | "promptfoo" | "agentSwarm" | "llamaServer" | "redisServer", string>>;
}

export type Scenario = (options: Options) => AsyncIterable<Figure>;

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

export const meets = ({ value, least = -Infinity, most = Infinity }: Figure): boolean =>
  least <= value && value <= most;

const row = (name: string, cells: string[]): string =>
  `  ${name.padEnd(58)}${cells.map((cell) => cell.padStart(12)).join("")}`.trimEnd();

export const renderHeading = (scenario: string): string => `\n${scenario}\n${row("", ["measured", "ideal", "target"])}`;

export function renderFigure(figure: Figure, judged: boolean): string {
  const { name, value, unit = "", ideal, least, most } = figure;
  const show = (amount: number | undefined, sign = ""): string =>
    amount === undefined ? "" : `${sign}${amount >= 100 ? Math.round(amount) : Number(amount.toPrecision(3))} ${unit}`;
  const target = show(least, ">= ") || show(most, "<= ");
  const verdict = meets(figure) ? "met" : "MISSED";
  return row(name, [show(value), show(ideal), target, judged && target ? verdict : ""]);
}
