import { type Draft, plainSetup } from "../../engine/study.ts";
import type { Plan } from "../../spec/nexus-plan.ts";
import { type Definition, definitionSchema } from "../poll/definition.ts";

const TEMPLATE = `# Task {{unit.id}}

{{card.objective}}

Then report: "done" is true only if you finished the task, and "summary" says what you did or what stood in the way.
`;

/** A hand-written plan as a fan-out, in which each task's answer is a short report. */
export function reportingDraft({ id, tasks }: Plan): Draft<Definition> {
  const definition = definitionSchema.parse({
    schemaVersion: 1,
    id: "plan",
    kind: "fanout",
    title: `The tasks of ${id}`,
    units: { source: "input" },
    brief: { template: "template.md" },
    answer: {
      required: ["done", "summary"],
      fields: { done: { type: "boolean" }, summary: { type: "string", max: 4000 } },
    },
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
