import { unusedName } from "../../../kinds/drafts/editing.ts";
import type { FormPiece, SurveyForm } from "../../../kinds/drafts/form.ts";
import { TextField } from "../parts/fields.tsx";
import { focusOn, Problems, Section, Tool } from "./fields.tsx";
import { DropArea, FileView, MATERIAL_TYPES } from "./files.tsx";
import { Prices } from "./prices.tsx";
import { useDraft } from "./session.ts";

type Item = SurveyForm["material"][number];

const PLACEHOLDER = "Paste your pitch, as a customer would read it";

const PICTURE = /\.(png|jpe?g|gif|webp)$/i;
const ORDINALS = ["", "second_", "third_", "fourth_", "fifth_"];

const isBlank = ({ text, file }: FormPiece): boolean => !file && !text.trim();
const itemIn = (form: SurveyForm, name: string): Item => form.material.find((item) => item.name === name) as Item;

/** The report and the cards call a thing by its name: "the picture", "the second text". */
function nameFor(form: SurveyForm, file?: string): string {
  const taken = [form.priceName, ...form.material.map(({ name }) => name)];
  const fileNoun = PICTURE.test(file ?? "") ? "picture" : "document";
  const noun = file ? fileNoun : "text";
  const names = ORDINALS.map((ordinal) => ordinal + noun);
  return names.find((name) => !taken.includes(name)) ?? unusedName(`${noun}_`, taken, names.length + 1);
}

function addItem(form: SurveyForm, file?: string): string {
  const name = form.material.length ? nameFor(form, file) : "pitch";
  form.material.push({ name, versions: [{ label: "", text: "", file }] });
  return name;
}

/** A file takes the place of a text that is still blank. It is for everyone, so it never fills a version. */
function addFile(form: SurveyForm, file: string): void {
  const blank = form.material.flatMap(({ versions }) => (versions.length > 1 ? [] : versions)).find(isBlank);
  if (blank) blank.file = file;
  else addItem(form, file);
}

function addVersion({ versions }: Item, file?: string): void {
  versions.push({ label: "", text: "", file });
  for (const version of versions)
    version.label ||= unusedName(
      "Version ",
      versions.map(({ label }) => label),
    );
}

function Versions({ item: { name, versions } }: { item: Item }) {
  const { edit, problemsAt } = useDraft<SurveyForm>();
  const change = (i: number, to: Partial<FormPiece>) =>
    edit((form) => Object.assign(itemIn(form, name).versions[i] ?? {}, to));
  function remove(i: number): void {
    edit((form) => itemIn(form, name).versions.splice(i, 1), `version ${i + 1}`);
    focusOn("add-version");
  }
  // A file never replaces what a version already holds.
  const addTo = (i: number, file: string) =>
    edit((form) => {
      const version = itemIn(form, name).versions[i];
      if (version && isBlank(version)) version.file = file;
      else addVersion(itemIn(form, name), file);
    });
  return (
    <>
      <div class="versions">
        {versions.map((version, i) => {
          const at = `variants.${name}.${i}`;
          const problems = problemsAt([at, `${at}.text`], isBlank(version));
          return (
            <div class="box" key={i}>
              <div class="line">
                <TextField
                  isBare
                  label={`Name of version ${i + 1}`}
                  value={version.label}
                  problems={problemsAt([`${at}.label`])}
                  onChange={(label) => change(i, { label })}
                />
                <Tool label={`Remove version ${i + 1}`} onClick={() => remove(i)}>
                  ✕
                </Tool>
              </div>
              {version.file ? (
                <>
                  <FileView file={version.file} />
                  <Problems messages={problems} />
                </>
              ) : (
                <DropArea
                  label={isBlank(version) ? "Use a file instead" : undefined}
                  onAdded={({ file }) => addTo(i, file)}
                >
                  <TextField
                    isBare
                    rows={5}
                    name={at}
                    label={`Text of version ${i + 1}`}
                    placeholder={PLACEHOLDER}
                    value={version.text}
                    problems={problems}
                    onChange={(text) => change(i, { text })}
                  />
                </DropArea>
              )}
            </div>
          );
        })}
      </div>
      <Problems messages={problemsAt([`variants.${name}`, "variants"])} />
    </>
  );
}

function Shown({ item: { name, versions }, place }: { item: Item; place: number }) {
  const { edit, problemsAt } = useDraft<SurveyForm>();
  const [piece] = versions as [FormPiece];
  const problems = problemsAt([`show.${name}`, `show.${name}.text`], isBlank(piece));
  const setText = (text: string) => edit((form) => Object.assign(itemIn(form, name).versions[0] ?? {}, { text }));
  function remove(): void {
    edit(({ material }) => material.splice(place, 1), piece.file ?? "a text");
    focusOn("add-text");
  }
  return (
    <div class="line shown">
      {piece.file ? (
        <FileView file={piece.file} />
      ) : (
        <TextField
          isBare
          rows={5}
          name={`show.${name}`}
          label={place ? `Text ${place + 1}` : "Your pitch"}
          placeholder={PLACEHOLDER}
          value={piece.text}
          problems={problems}
          onChange={setText}
        />
      )}
      <Tool label={`Remove ${piece.file ?? `text ${place + 1}`}`} onClick={remove}>
        ✕
      </Tool>
    </div>
  );
}

export function MaterialStep() {
  const { form, edit } = useDraft<SurveyForm>();
  const varied = form.material.find(({ versions }) => versions.length > 1) ?? form.material[0];
  function compare({ name, versions }: Item): void {
    edit((next) => addVersion(itemIn(next, name)));
    focusOn(`variants.${name}.${versions.length}`);
  }
  function tryPrices(): void {
    edit((next) => {
      const names = next.material.map(({ name }) => name);
      if (names.includes(next.priceName)) next.priceName = unusedName("price_", names, 2);
      next.prices = ["", ""];
    });
    setTimeout(() => document.querySelector<HTMLElement>(".prices input")?.focus());
  }
  const tools = (
    <>
      <button type="button" name="add-text" onClick={() => edit((next) => focusOn(`show.${addItem(next)}`))}>
        Add text
      </button>
      {varied && (
        <button type="button" name="add-version" onClick={() => compare(varied)}>
          Add a version
        </button>
      )}
      {form.prices.length === 0 && (
        <button type="button" name="add-price" onClick={tryPrices}>
          Try several prices
        </button>
      )}
    </>
  );
  return (
    <Section title="What they see">
      <DropArea
        label="Add files"
        hint={MATERIAL_TYPES}
        tools={tools}
        onAdded={({ file }) => edit((next) => addFile(next, file))}
      >
        {form.material.length === 0 && <p class="hint">Nothing is shown. They only get your questions.</p>}
        {form.material.map((item, i) =>
          item.versions.length > 1 ? (
            <Versions key={item.name} item={item} />
          ) : (
            <Shown key={item.name} item={item} place={i} />
          ),
        )}
        {form.prices.length > 0 && <Prices />}
      </DropArea>
    </Section>
  );
}
