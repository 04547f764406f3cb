import { answersOf, hasOptions, leadOf, mayLead, plainOption, unusedName } from "../../../kinds/drafts/editing.ts";
import type { FormQuestion, SurveyForm } from "../../../kinds/drafts/form.ts";
import { SelectField, TextField } from "../parts/fields.tsx";
import { Conditions, Options, useQuestion } from "./answers.tsx";
import { focusOn, Problems, Section, Tool } from "./fields.tsx";
import { useDraft } from "./session.ts";

type Type = FormQuestion["type"];

const TYPE_NAMES: Record<Type, string> = {
  yesno: "Yes or no",
  choice: "Pick one",
  multi: "Pick any",
  scale: "Scale",
  nps: "Recommend, 0 to 10",
  rank: "Ranking",
  number: "Number",
  text: "Their own words",
};

const SCALE = ["Definitely not", "Probably not", "Maybe", "Probably", "Definitely"];

function leadHint({ type }: FormQuestion, { method }: SurveyForm): string {
  if (type === "yesno" || type === "scale" || (type === "nps" && method === "shares"))
    return "The report opens with it, and gives the reasons for and against.";
  const hasReasons = method === "votes" || type === "choice" || type === "rank";
  const reasons = hasReasons ? ", and gives the reasons behind the answers" : "";
  return `The report opens with it${reasons}. For reasons for and against, lead with a yes or no, or a scale.`;
}

function setType(question: FormQuestion, type: Type): void {
  question.type = type;
  if (!hasOptions(question) || question.options.some(({ text }) => text)) return;
  question.options = (type === "scale" ? SCALE : ["", ""]).map((text, i) => plainOption(text, `new${i}`));
}

/** No condition may come to mean a question other than the one that it was made for. */
const newId = ({ questions, primary }: SurveyForm): string =>
  unusedName(
    "q",
    [primary, ...questions.flatMap(({ id, conditions }) => [id, ...conditions.map((other) => other.id)])],
    2,
  );

const BLANK: FormQuestion = { id: "", ask: "", type: "yesno", options: [], min: "", max: "", conditions: [] };

function insertCopy(form: SurveyForm, question: FormQuestion, place: number): void {
  const id = newId(form);
  form.questions.splice(place, 0, { ...structuredClone(question), id });
  focusOn(`ask.${id}`);
}

function Question({ place }: { place: number }) {
  const { form, edit } = useDraft<SurveyForm>();
  const { question, change, problemsIn } = useQuestion(place);
  const { id, type } = question;
  const number = place + 1;
  const leads = leadOf(form) === question;
  const earlier = form.questions.slice(0, place).filter((other) => answersOf(other).length);
  const unused = earlier.findLast((other) => !question.conditions.some((condition) => condition.id === other.id));
  const bound = (key: "ask" | "min" | "max") => ({
    value: question[key],
    problems: problemsIn([key], !question[key]),
    onChange: (text: string) => change((next) => Object.assign(next, { [key]: text })),
  });
  function remove(): void {
    edit(({ questions }) => questions.splice(place, 1), `question ${number}`);
    focusOn("add-question");
  }
  function lead(): void {
    edit((next) => Object.assign(next, { primary: id }));
    focusOn(`ask.${id}`);
  }
  function move(step: number): void {
    edit(({ questions }) => questions.splice(place + step, 0, ...questions.splice(place, 1)));
    focusOn(`move.${id}.${step}`);
  }
  return (
    <li class="box editor-question">
      <div class="line head">
        <h3>{`Question ${number}`}</h3>
        <span class="grow">{leads && <span class="tag busy">Leads</span>}</span>
        <Tool name={`move.${id}.-1`} label={`Move question ${number} up`} isIdle={place === 0} onClick={() => move(-1)}>
          ↑
        </Tool>
        <Tool
          name={`move.${id}.1`}
          label={`Move question ${number} down`}
          isIdle={number === form.questions.length}
          onClick={() => move(1)}
        >
          ↓
        </Tool>
        <Tool label={`Delete question ${number}`} onClick={remove}>
          ✕
        </Tool>
      </div>
      <div class="asked unlabelled">
        <TextField
          rows={1}
          name={`ask.${id}`}
          label={`Question ${number}`}
          placeholder="What do you want to ask?"
          {...bound("ask")}
        />
        <SelectField
          label={`Type of question ${number}`}
          value={type}
          choices={Object.entries(TYPE_NAMES) as [Type, string][]}
          onChange={(chosen) => change((next) => setType(next, chosen))}
        />
      </div>
      {hasOptions(question) && <Options place={place} />}
      {type === "number" && (
        <div class="halves">
          <TextField label="Lowest (optional)" {...bound("min")} />
          <TextField label="Highest (optional)" {...bound("max")} />
        </div>
      )}
      <Conditions place={place} earlier={earlier} />
      {leads && <p class="hint">{leadHint(question, form)}</p>}
      <div class="row editor-tools">
        <Tool label={`Duplicate question ${number}`} onClick={() => edit((next) => insertCopy(next, question, number))}>
          Duplicate
        </Tool>
        {unused && (
          <Tool onClick={() => change(({ conditions }) => conditions.push({ id: unused.id, keys: [] }))}>
            {question.conditions.length ? "Add a condition" : "Ask only some"}
          </Tool>
        )}
        {!leads && mayLead(question) && <Tool onClick={lead}>Lead with this</Tool>}
      </div>
    </li>
  );
}

export function QuestionsStep() {
  const { form, edit, problemsAt } = useDraft<SurveyForm>();
  return (
    <Section title="What they are asked">
      <ol class="bare">
        {form.questions.map(({ id }, i) => (
          <Question key={id} place={i} />
        ))}
      </ol>
      <Problems messages={problemsAt(["questions", "primary"])} />
      <button
        type="button"
        name="add-question"
        onClick={() => edit((next) => insertCopy(next, BLANK, next.questions.length))}
      >
        Add a question
      </button>
    </Section>
  );
}
