// How often calibration's 95% interval holds the truth. Run it with: npx tsx bench/coverage.ts [rates|shares|means]
import { type Case, ERROR_NAMES, MEANS, measure, type Population, rate, SHARES } from "../tests/analysis/coverage.ts";

const RATES = [0.01, 0.03, 0.05, 0.1, 0.2, 0.3, 0.45, 0.5];
const AGREEMENTS = [0, 0.5, 0.8, 0.9, 0.97, 1];
const PEOPLE = [10, 20, 50, 200];
const UNITS = [60, 500, 5000];
/** Every case is screened with few draws. The worst are measured afresh with many, since chance picks them too. */
const screeningDraws = (units: number): number => (units > 500 ? 150 : 500);
const FINAL_DRAWS = 5000;
const WORST_KEPT = 5;

type Named = [name: string, population: Population, shares?: Case["shares"]];

const GROUPS: Record<string, Named[]> = {
  rates: RATES.map((share) => [`${share} yes`, rate(share)]),
  shares: (Object.keys(SHARES) as Case["shares"][]).flatMap((shares) =>
    [0.03, 0.2, 0.45].map((share): Named => [`${share} yes, ${shares}`, rate(share), shares]),
  ),
  means: Object.entries(MEANS),
};

function* casesFor(people: number, units: number, shares: Case["shares"]): Generator<Case> {
  for (const agreement of AGREEMENTS) {
    for (const errs of agreement === 1 ? ERROR_NAMES.slice(0, 1) : ERROR_NAMES)
      yield { people, units, agreement, errs, shares };
  }
}

function report(populations: Named[], people: number, units: number): void {
  const screened = populations.flatMap(([name, population, shares]) =>
    [...casesFor(people, units, shares)].map((setup) => {
      return { name, population, setup, ...measure(population, setup, screeningDraws(units)) };
    }),
  );
  const [worst] = screened
    .toSorted((a, b) => a.coverage - b.coverage)
    .slice(0, WORST_KEPT)
    .map((one) => ({ ...one, ...measure(one.population, one.setup, FINAL_DRAWS) }))
    .sort((a, b) => a.coverage - b.coverage);
  console.log(
    `lowest coverage ${worst?.coverage} of ${screened.length}: ${worst?.name} ${JSON.stringify(worst?.setup)}`,
  );
  if (units !== 500) return;
  for (const agreement of [0, 1]) {
    const widths = screened
      .filter(({ setup }) => setup.agreement === agreement && setup.errs === "at random")
      .map(({ name, width }) => `${name} ${width.toFixed(2)}`);
    console.log(`  width at agreement ${agreement}: ${widths.join(", ")}`);
  }
}

for (const group of process.argv[2] ? [process.argv[2]] : Object.keys(GROUPS)) {
  for (const people of PEOPLE) {
    for (const units of UNITS) report(GROUPS[group] ?? [], people, Math.max(units, people));
  }
}
