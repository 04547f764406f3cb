import type { FormList, SurveyForm } from "../../../kinds/drafts/form.ts";
import { NO_TARGET } from "../../../kinds/poll/target.ts";
import type { ColumnOverview } from "../../../spec/table/overview.ts";
import { capitalized, count } from "../../../text/words.ts";
import { call, type OutputOf } from "../parts/api.ts";
import { SelectField, TextField, Tick } from "../parts/fields.tsx";
import { useLoad, Waiting } from "../parts/load.tsx";
import { Problems, Section, Tool, toggled } from "./fields.tsx";
import { DropArea } from "./files.tsx";
import { useDraft } from "./session.ts";

const METHODS = {
  shares: { name: "As 100 people like it", about: "Steadier, so few cards are enough.", cards: 12 },
  votes: { name: "As one person", about: "Each card casts one vote, so you need more cards.", cards: 24 },
};

const LIST_HINT = "Or drop a CSV or Excel file with one row per person. Cards are then dealt from its rows.";

function startList(form: SurveyForm, { file, list }: OutputOf<"addToDraft">): void {
  const { rows = 0, columns = [] } = list ?? {};
  form.list = { file, columns: columns.filter(({ isSuggested }) => isSuggested).map(({ name }) => name), weight: "" };
  if (rows < (Number(form.n) || METHODS[form.method].cards)) form.n = String(rows);
}

function Columns({ list, columns }: { list: FormList; columns: ColumnOverview[] }) {
  const { edit, problemsAt } = useDraft<SurveyForm>();
  const change = (to: Partial<FormList>) => edit((form) => Object.assign(form.list ?? {}, to));
  const names = columns.map(({ name }) => name);
  const unknown = list.columns.filter((name) => !names.includes(name));
  const weights = [...new Set([...columns.filter(({ isNumbers }) => isNumbers).map(({ name }) => name), list.weight])];
  const tick = (name: string) => ({
    isOn: list.columns.includes(name),
    onChange: (isOn: boolean) => change({ columns: toggled(list.columns, name, isOn) }),
  });
  return (
    <>
      <fieldset>
        <legend>Columns that a model may see</legend>
        <div class="ticks">
          {columns.map(({ name, examples, isPersonal, isUnusable }) => (
            <Tick key={name} {...tick(name)} isDisabled={(isUnusable || name === list.weight) && !tick(name).isOn}>
              {name} {isPersonal && <span class="tag bad">May identify people</span>}
              <span class="hint">{isUnusable ? "Rename this column to use it" : examples.join(", ")}</span>
            </Tick>
          ))}
          {unknown.map((name) => (
            <Tick key={name} {...tick(name)}>
              {name}
            </Tick>
          ))}
        </div>
        <Problems
          messages={problemsAt(["population.columns", ...list.columns.map((_, i) => `population.columns.${i}`)])}
        />
      </fieldset>
      {weights.some(Boolean) && (
        <SelectField
          label="Weight (optional)"
          hint="A row with a larger number is dealt more often. This column is never sent."
          value={list.weight}
          choices={[["", "Every row counts the same"], ...weights.filter(Boolean).map((name) => [name, name] as const)]}
          onChange={(weight) => change({ weight, columns: toggled(list.columns, weight, false) })}
        />
      )}
    </>
  );
}

function CustomerList({ list }: { list: FormList }) {
  const { form, edit, session } = useDraft<SurveyForm>();
  const { id } = session;
  const { n, method } = form;
  const { data, error } = useLoad(() => call("draftList", { id, file: list.file }), [list.file]);
  const tryDealing = async () => (list.columns.length ? call("tryDraftList", { id, list, n, method }) : null);
  const dealt = useLoad(tryDealing, [list, n, method]);
  const failure = error ?? dealt.error;
  return (
    <div class="box">
      <div class="line">
        <div class="grow">
          <strong>{list.file}</strong>{" "}
          {data && <span class="tag">{count(dealt.data?.people ?? data.rows, "person", "people")}</span>}
          <p class="hint">
            The whole file is saved in your project, beside the study, where git ignores it. Only ticked columns are
            sent.
          </p>
        </div>
        <Tool label={`Remove ${list.file}`} onClick={() => edit((next) => delete next.list, list.file)}>
          ✕
        </Tool>
      </div>
      {data ? <Columns list={list} columns={data.columns} /> : !error && <Waiting>Reading the list…</Waiting>}
      <Problems messages={failure ? [failure.message] : []} />
      {dealt.data?.notes.map((note) => (
        <p key={note} class="hint">
          {note}
        </p>
      ))}
    </div>
  );
}

export function AudienceStep() {
  const { form, edit, problemsAt } = useDraft<SurveyForm>();
  const change = (to: Partial<SurveyForm>) => edit((next) => Object.assign(next, to));
  return (
    <Section title="Who is asked">
      <TextField
        rows={1}
        label="Audience"
        placeholder={form.list ? capitalized(NO_TARGET) : "US adults"}
        hint="One sentence, such as “Parents of young children who both work”."
        value={form.audience}
        problems={problemsAt(["audience"])}
        onChange={(audience) => change({ audience })}
      />
      {form.list ? (
        <CustomerList list={form.list} />
      ) : (
        <DropArea
          isList
          isSingle
          label="Upload a customer list"
          hint={LIST_HINT}
          onAdded={(upload) => edit((next) => startList(next, upload))}
        />
      )}
      <div class="halves">
        <TextField
          label="Number of cards"
          hint="A card describes one simulated respondent."
          placeholder={String(METHODS[form.method].cards)}
          value={form.n}
          problems={problemsAt(["n"])}
          onChange={(n) => change({ n })}
        />
        <SelectField
          label="Each card answers"
          hint={METHODS[form.method].about}
          value={form.method}
          choices={(["shares", "votes"] as const).map((method) => [method, METHODS[method].name])}
          onChange={(method) => change({ method })}
        />
      </div>
    </Section>
  );
}
