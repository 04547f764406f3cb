import type { SurveyForm } from "../../../kinds/drafts/form.ts";
import { TextField } from "../parts/fields.tsx";
import { AudienceStep } from "./audience.tsx";
import { Section } from "./fields.tsx";
import { MaterialStep } from "./material.tsx";
import { QuestionsStep } from "./questions.tsx";
import { useDraft } from "./session.ts";

export function SurveyEditor() {
  const { form, edit, problemsAt } = useDraft<SurveyForm>();
  const bound = (key: "title" | "language") => ({
    value: form[key],
    problems: problemsAt([key]),
    onChange: (text: string) => edit((next) => Object.assign(next, { [key]: text })),
  });
  return (
    <>
      <MaterialStep />
      <AudienceStep />
      <QuestionsStep />
      <Section title="Details">
        <div class="halves">
          <TextField label="Title" hint="For you and the report. No card sees it." {...bound("title")} />
          <TextField label="Language of the answers" hint="Optional, such as German." {...bound("language")} />
        </div>
      </Section>
    </>
  );
}
