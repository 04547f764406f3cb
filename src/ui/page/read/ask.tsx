import { useState } from "preact/hooks";
import type { QuestionType } from "../../../kinds/poll/survey/question.ts";
import { Dialog, Field } from "../parts/controls.tsx";
import { Pick } from "../parts/fields.tsx";
import { go } from "../parts/route.ts";
import { Launch } from "../run/launch.tsx";
import { Filters } from "./pick.tsx";
import { cutHere, hereAlone, type ReadingProps } from "./place.ts";

const TYPE_NAMES: Record<QuestionType, string> = {
  text: "In their own words",
  yesno: "Yes or no",
  choice: "Choose one",
  multi: "Choose any",
  scale: "On a scale",
  rank: "Put in order",
  nps: "From 0 to 10",
  number: "A number",
};

/** The types that have options, and how to write them. */
const OPTION_HINTS: Partial<Record<QuestionType, string>> = {
  choice: "One to a line.",
  multi: "One to a line.",
  rank: "One to a line.",
  scale: "One to a line, in order, with the most favourable last.",
};

function optionProblems(options: string[]): string[] {
  if (options.length < 2) return ["Give two options or more."];
  return new Set(options.map((option) => option.toLowerCase())).size < options.length ? ["Give each option once."] : [];
}

export function AskDialog({
  run: { run },
  choices: { followUpTypes, facets, variants = [], variantsAre, comparedPrice },
}: ReadingProps) {
  const [form, setForm] = useState({ question: "", type: "text" as QuestionType, lines: "", variant: "" });
  const [where, setWhere] = useState(cutHere().where);
  const [stage, setStage] = useState<"writing" | "checked" | "launching">("writing");
  const change = (changes: Partial<typeof form>): void => setForm((earlier) => ({ ...earlier, ...changes }));
  const { type } = form;
  const question = form.question.trim();
  const lines = form.lines.split("\n").map((line) => line.trim());
  const option = OPTION_HINTS[type] ? lines.filter(Boolean) : undefined;
  const problems = { question: question ? [] : ["Write the question."], option: option ? optionProblems(option) : [] };
  const shown = stage === "checked" ? problems : undefined;
  function submit(event: Event): void {
    event.preventDefault();
    setStage(problems.question.length + problems.option.length ? "checked" : "launching");
  }
  if (stage === "launching") {
    const input = { run, question, type, option, where, variant: form.variant ? [form.variant] : undefined };
    return <Launch title="Ask the follow-up" request={{ task: "ask", input }} onClose={() => setStage("checked")} />;
  }
  return (
    <Dialog title="Ask a follow-up" onClose={() => go(hereAlone())}>
      <form onSubmit={submit}>
        <Field
          label="Question"
          hint="They remember what they were shown and what they said."
          problems={shown?.question}
        >
          {(control) => (
            <textarea
              {...control}
              rows={2}
              maxLength={2000}
              autofocus
              placeholder="What would change your mind?"
              value={form.question}
              onInput={(event) => change({ question: event.currentTarget.value })}
            />
          )}
        </Field>
        <Pick
          label="How they answer"
          value={type}
          options={Object.entries(TYPE_NAMES).filter(([own]) => followUpTypes.includes(own as QuestionType))}
          onPick={(own) => change({ type: own as QuestionType })}
        />
        {option && (
          <Field label="Options" hint={OPTION_HINTS[type]} problems={shown?.option}>
            {(control) => (
              <textarea
                {...control}
                rows={4}
                value={form.lines}
                onInput={(event) => change({ lines: event.currentTarget.value })}
              />
            )}
          </Field>
        )}
        <div class="choosers">
          {variants.length > 0 && (
            <Pick
              label={comparedPrice ? `About, at ${comparedPrice}` : "About"}
              none={variantsAre === "prices" ? "The middle price" : "Every version"}
              value={form.variant}
              options={variants}
              onPick={(variant = "") => change({ variant })}
            />
          )}
          {facets.length > 0 && <Filters label="Whom to ask" facets={facets} where={where} onChange={setWhere} />}
        </div>
        <div class="row buttons">
          <button type="submit" class="primary">
            Continue
          </button>
        </div>
      </form>
    </Dialog>
  );
}

export const ThemesDialog = ({ run: { run } }: ReadingProps) => (
  <Launch title="Sort into themes" request={{ task: "themes", input: { run } }} onClose={() => go(hereAlone())} />
);
