import { useState } from "preact/hooks";
import { answersOf, hasOptions, leadOf, mayLead, plainOption, unusedName } from "../../../kinds/drafts/editing.ts";
import type { FormQuestion, SurveyForm } from "../../../kinds/drafts/form.ts";
import { Conditions, Options, useQuestion } from "./answers.tsx";
import { focusOn, Problems, Section, SelectField, TextField, Tool } from "./fields.tsx";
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
const newId = ({ questions }: SurveyForm, reserved: string[]): string =>
  unusedName(
    "q",
    [...reserved, ...questions.flatMap(({ id, conditions }) => [id, ...conditions.map((other) => other.id)])],
    2,
  );

interface QuestionProps {
  place: number;
  onAdd(question: FormQuestion, place: number): void;
  onDelete(): void;
}

function Question({ place, onAdd, onDelete }: QuestionProps) {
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
  function move(step: number): void {
    edit(({ questions }) => questions.splice(place + step, 0, ...questions.splice(place, 1)));
    focusOn(`move.${id}.${step}`);
  }
  return (
    <li class="box question">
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
        <Tool label={`Delete question ${number}`} onClick={onDelete}>
          ✕
        </Tool>
      </div>
      <div class="asked unlabelled">
        <TextField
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
        <div class="pair">
          <TextField label="Lowest (optional)" {...bound("min")} />
          <TextField label="Highest (optional)" {...bound("max")} />
        </div>
      )}
      <Conditions place={place} earlier={earlier} />
      {leads && <p class="hint">{leadHint(question, form)}</p>}
      <div class="row tools">
        <Tool label={`Duplicate question ${number}`} onClick={() => onAdd(question, number)}>
          Duplicate
        </Tool>
        {unused && (
          <Tool
            name={`if.${id}`}
            onClick={() => change(({ conditions }) => conditions.push({ id: unused.id, keys: [] }))}
          >
            {question.conditions.length ? "Add a condition" : "Ask only some"}
          </Tool>
        )}
        {!leads && mayLead(question) && (
          <Tool
            onClick={() => {
              edit((next) => Object.assign(next, { primary: id }));
              focusOn(`ask.${id}`);
            }}
          >
            Lead with this
          </Tool>
        )}
      </div>
    </li>
  );
}

export function QuestionsStep() {
  const { form, edit, problemsAt } = useDraft<SurveyForm>();
  const [deleted, setDeleted] = useState<{ question: FormQuestion; place: number }[]>([]);
  const last = deleted.at(-1);
  function insert(question: FormQuestion, place: number): void {
    edit(({ questions }) => questions.splice(place, 0, question));
    focusOn(`ask.${question.id}`);
  }
  const add = (question: FormQuestion, place: number): void =>
    insert(
      { ...structuredClone(question), id: newId(form, [form.primary, ...deleted.map((gone) => gone.question.id)]) },
      place,
    );
  function remove(question: FormQuestion, place: number): void {
    edit(({ questions }) => questions.splice(place, 1));
    setDeleted([...deleted, { question, place }]);
    focusOn("undo");
  }
  const items = form.questions.map((question, i) => (
    <Question key={question.id} place={i} onAdd={add} onDelete={() => remove(question, i)} />
  ));
  if (last) {
    const undo = (): void => {
      setDeleted(deleted.slice(0, -1));
      insert(last.question, last.place);
    };
    const notice = (
      <li key="" class="line deleted">
        <span class="grow">{last.question.ask ? `Deleted “${last.question.ask}”` : "Deleted an empty question"}</span>
        <Tool name="undo" onClick={undo}>
          Undo
        </Tool>
      </li>
    );
    items.splice(last.place, 0, notice);
  }
  const blank: FormQuestion = { id: "", ask: "", type: "yesno", options: [], min: "", max: "", conditions: [] };
  return (
    <Section title="What they are asked">
      <ol class="bare">{items}</ol>
      <Problems messages={problemsAt(["questions", "primary"])} />
      <button type="button" onClick={() => add(blank, form.questions.length)}>
        Add a question
      </button>
    </Section>
  );
}
