import { type Draft, plainSetup } from "../../engine/study.ts";
import type { Plan } from "../../spec/nexus-plan.ts";
import { type Definition, definitionSchema } from "../poll/definition.ts";

export const REPORT_REQUEST =
  'Then report: "done" is true only if you finished the task, and "summary" says what you did or what stood in the way.';

const TEMPLATE = `# Task {{unit.id}}

{{card.objective}}

${REPORT_REQUEST}
`;

/** A fan-out in which each task's answer is a short report. */
export const reportingDefinition = (own: object): Definition =>
  definitionSchema.parse({
    schemaVersion: 1,
    kind: "fanout",
    units: { source: "input" },
    brief: { template: "template.md" },
    answer: {
      required: ["done", "summary"],
      fields: { done: { type: "boolean" }, summary: { type: "string", max: 4000 } },
    },
    ...own,
  });

/** A hand-written plan as a fan-out. */
export function reportingDraft({ id, tasks }: Plan): Draft<Definition> {
  const definition = reportingDefinition({
    id: "plan",
    title: `The tasks of ${id}`,
    tally: { quotes: { summary: 10 } },
    disclosure: "Each summary is an agent's own account of work that passed its checks.",
  });
  return {
    definition,
    template: TEMPLATE,
    cards: tasks.map(({ id, scope, objective }) => ({ id, scope, objective })),
    contexts: {},
    setup: plainSetup(null, tasks.length),
    notes: [],
  };
}
