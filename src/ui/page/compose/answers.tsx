import { useState } from "preact/hooks";
import { answersOf, plainOption, unusedName } from "../../../kinds/drafts/editing.ts";
import type { FormOption, FormQuestion, SurveyForm } from "../../../kinds/drafts/form.ts";
import { topOf, trailingOptions } from "../../../kinds/poll/survey/scale.ts";
import { either, inQuotes } from "../../../text/words.ts";
import { SelectField, TextField, Tick } from "../parts/fields.tsx";
import { focusOn, Problems, Tool, toggled } from "./fields.tsx";
import { useDraft } from "./session.ts";

const SCALE_HINT = "From lowest to highest. Unless you tick others, the top two count as yes.";
const ROTATING_HINT = "Cards see the options in different orders, except those that you keep last.";

const UNTICKED = "You changed an option that was ticked, so the ticks are cleared. Tick again what should apply.";

function yesText(options: FormOption[]): string {
  const listed = options.filter(({ isLast }) => !isLast).map(({ text }) => text.trim());
  const points = listed.slice(0, listed.length - trailingOptions(listed).length);
  const ticked = options.filter(({ isTop }) => isTop).map(({ text }) => text);
  const yes = ticked.length ? ticked : topOf(points);
  return yes.length && yes.every(Boolean) ? ` Yes is now ${either(yes.map(inQuotes))}.` : "";
}

export function useQuestion(place: number) {
  const { form, edit, problemsAt } = useDraft<SurveyForm>();
  return {
    form,
    question: form.questions[place] as FormQuestion,
    change: (alter: (question: FormQuestion) => unknown) =>
      edit(({ questions }) => alter(questions[place] as FormQuestion)),
    problemsIn: (keys: string[], isBlank = false) =>
      problemsAt(
        keys.map((key) => `questions.${place}.${key}`),
        isBlank,
      ),
  };
}

export function Options({ place }: { place: number }) {
  const { form, question, change, problemsIn } = useQuestion(place);
  const { id, type, options } = question;
  const set = (i: number, to: Partial<FormOption>) => change((next) => Object.assign(next.options[i] ?? {}, to));
  const [notices, setNotices] = useState<string[]>([]);
  /** A scale's tick was meant for the old words. One yes that was left alone would change the count too, so all go. */
  function retype(i: number, text: string): void {
    const { key, isTop, isLast } = options[i] as FormOption;
    const unticks = type === "scale" && (isTop || isLast);
    const dependents = form.questions.flatMap(({ conditions }, other) =>
      conditions.some((condition) => condition.id === id && condition.keys.includes(key))
        ? `Who is asked question ${other + 1} depends on an option that you changed. Check its ticks.`
        : [],
    );
    setNotices([...new Set([...notices, ...(unticks ? [UNTICKED] : []), ...dependents])]);
    change((next) => {
      Object.assign(next.options[i] ?? {}, { text }, unticks && { isLast: false });
      if (isTop) for (const option of next.options) option.isTop = false;
    });
  }
  function add(at: number): void {
    const named = form.questions.flatMap(({ conditions }) => conditions.flatMap(({ keys }) => keys));
    const key = unusedName("new", [...named, ...options.map((option) => option.key)]);
    change((next) => next.options.splice(at, 0, plainOption("", key)));
    focusOn(`option.${id}.${key}`);
  }
  function remove(i: number): void {
    change((next) => next.options.splice(i, 1));
    focusOn(`add-option.${id}`);
  }
  return (
    <fieldset class="options">
      <legend class="unseen">{`Options of question ${place + 1}`}</legend>
      {options.map(({ key, text, isLast, isTop }, i) => (
        <div class="line option" key={key}>
          <TextField
            isBare
            name={`option.${id}.${key}`}
            label={`Option ${i + 1}`}
            placeholder={`Option ${i + 1}`}
            value={text}
            problems={problemsIn([`options.${i}`], !text)}
            onChange={(typed) => retype(i, typed)}
            onEnter={() => add(i + 1)}
          />
          <Tool label={`Remove option ${i + 1}`} onClick={() => remove(i)}>
            ✕
          </Tool>
          <div class="marks">
            {type === "scale" && (
              <Tick isOn={isTop} onChange={(isOn) => set(i, { isTop: isOn })}>
                Counts as yes
              </Tick>
            )}
            <Tick isOn={isLast} onChange={(isOn) => set(i, { isLast: isOn })}>
              {type === "scale" ? "Off the scale" : "Keep last"}
            </Tick>
          </div>
        </div>
      ))}
      {notices.map((notice) => (
        <p key={notice} class="notice" role="status">
          {notice}
        </p>
      ))}
      <Problems
        messages={problemsIn(
          ["options", "last"],
          options.some(({ text }) => !text),
        )}
      />
      <div class="row editor-tools">
        <Tool name={`add-option.${id}`} onClick={() => add(options.findLastIndex(({ isLast }) => !isLast) + 1)}>
          + Add an option
        </Tool>
        <span class="hint">{type === "scale" ? SCALE_HINT + yesText(options) : ROTATING_HINT}</span>
      </div>
    </fieldset>
  );
}

/** `earlier` are the questions that this one can depend on. */
export function Conditions({ place, earlier }: { place: number; earlier: FormQuestion[] }) {
  const { form, question, change, problemsIn } = useQuestion(place);
  const nameOf = (other: FormQuestion): string => `${form.questions.indexOf(other) + 1}. ${other.ask}`;
  const isFree = ({ id }: FormQuestion): boolean => !question.conditions.some((condition) => condition.id === id);
  return question.conditions.map(({ id, keys }, i) => {
    const chosen = earlier.find((other) => other.id === id);
    const set = (to: object) => change(({ conditions }) => Object.assign(conditions[i] ?? {}, to));
    const choices = earlier
      .filter((other) => other === chosen || isFree(other))
      .map((other) => [other.id, nameOf(other)] as const);
    function remove(): void {
      change(({ conditions }) => conditions.splice(i, 1));
      focusOn(`ask.${question.id}`);
    }
    return (
      <fieldset class="condition" key={i}>
        <legend class="unseen">{`Condition ${i + 1} of question ${place + 1}`}</legend>
        <div class="line">
          <div class="grow">
            <SelectField
              label={i ? "And whose answer to" : "Ask only those whose answer to"}
              value={id}
              choices={chosen ? choices : [[id, "Choose a question"], ...choices]}
              onChange={(other) => set({ id: other, keys: [] })}
            />
          </div>
          <Tool label="Remove this condition" onClick={remove}>
            ✕
          </Tool>
        </div>
        <div class="row">
          {chosen && <strong>is</strong>}
          {(chosen ? answersOf(chosen) : []).map(({ key, text }) => (
            <Tick key={key} isOn={keys.includes(key)} onChange={(isOn) => set({ keys: toggled(keys, key, isOn) })}>
              {text || "(empty)"}
            </Tick>
          ))}
        </div>
        <Problems messages={problemsIn([`if.${id}`], keys.length === 0)} />
      </fieldset>
    );
  });
}
