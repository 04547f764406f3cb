import type { CouncilForm } from "../../../kinds/drafts/form.ts";
import { capitalized, spokenName } from "../../../text/words.ts";
import { call, type OutputOf } from "../parts/api.ts";
import { SelectField, TextField, Tick } from "../parts/fields.tsx";
import { Loaded, useLoad } from "../parts/load.tsx";
import { focusOn, Problems, Section, Tool, toggled } from "./fields.tsx";
import { DropArea, FileView, MATERIAL_TYPES } from "./files.tsx";
import { useDraft } from "./session.ts";

type Role = OutputOf<"roles">["agents"][number];
type Team = OutputOf<"presets">["presets"][number];

const MAX_ROLES = 5;
const ROUNDS = ["1: each answers alone", "2: they also reply to each other", "3", "4", "5"];

const spoken = (name: string): string => capitalized(spokenName(name));

/** The roles that can advise, and the ready-made teams of them. */
async function loadCatalog(): Promise<{ roles: Role[]; teams: Team[] }> {
  const [{ agents }, { presets }] = await Promise.all([call("roles", {}), call("presets", {})]);
  const roles = agents.filter(({ name, description }) => description && name !== "orchestrator");
  const isListed = (name: string): boolean => roles.some((role) => role.name === name);
  return { roles, teams: presets.filter((team) => team.agents?.every(isListed)) };
}

function Roles({ roles, teams }: { roles: Role[]; teams: Team[] }) {
  const { form, edit, problemsAt } = useDraft<CouncilForm>();
  const others = form.agents.filter((name) => !roles.some((role) => role.name === name));
  const listed = [...roles, ...others.map((name) => ({ name, description: "" }))];
  const team = teams.find(({ agents }) => agents?.toSorted().join() === form.agents.toSorted().join());
  // What the user typed stays, and what the earlier team brought goes.
  const choose = (name: string) =>
    edit((next) => {
      const chosen = teams.find((other) => other.name === name);
      next.agents = chosen?.agents ?? [];
      next.resolve = chosen?.resolve;
      for (const key of ["goal", "decision"] as const)
        if (!next[key] || teams.some((other) => other[key] === next[key])) next[key] = chosen?.[key] ?? "";
    });
  return (
    <>
      <SelectField
        label="Start from a team"
        hint={team?.description}
        value={team?.name ?? ""}
        choices={[["", "My own choice"], ...teams.map(({ name }) => [name, spoken(name)] as const)]}
        onChange={choose}
      />
      <fieldset>
        <legend>{`Roles: ${form.agents.length} chosen, of 2 to ${MAX_ROLES}`}</legend>
        <Problems
          messages={problemsAt(["agents", ...form.agents.map((_, i) => `agents.${i}`)], form.agents.length < 2)}
        />
        <div class="ticks">
          {listed.map(({ name, description }) => (
            <Tick
              key={name}
              isOn={form.agents.includes(name)}
              isDisabled={form.agents.length >= MAX_ROLES && !form.agents.includes(name)}
              onChange={(isOn) => edit((next) => Object.assign(next, { agents: toggled(next.agents, name, isOn) }))}
            >
              {spoken(name)}
              <span class="hint">{description}</span>
            </Tick>
          ))}
        </div>
      </fieldset>
    </>
  );
}

function Documents() {
  const { form, edit, problemsAt } = useDraft<CouncilForm>();
  const add = (file?: string) => edit(({ docs }) => docs.push({ label: "", text: "", file }));
  function addText(): void {
    add();
    focusOn(`docs.${form.docs.length}`);
  }
  function remove(i: number): void {
    edit(({ docs }) => docs.splice(i, 1), form.docs[i]?.file ?? "a text");
    focusOn("add-text");
  }
  const paste = (
    <button type="button" name="add-text" onClick={addText}>
      Add text
    </button>
  );
  return (
    <DropArea label="Add files" hint={MATERIAL_TYPES} tools={paste} onAdded={({ file }) => add(file)}>
      {form.docs.map(({ file, text }, i) => (
        <div class="line shown" key={i}>
          {file ? (
            <FileView file={file} />
          ) : (
            <TextField
              isBare
              rows={5}
              name={`docs.${i}`}
              label={`Document ${i + 1}`}
              placeholder="Paste what every role should read"
              value={text}
              problems={problemsAt([`docs.${i}`], !text)}
              onChange={(typed) => edit(({ docs }) => Object.assign(docs[i] ?? {}, { text: typed }))}
            />
          )}
          <Tool label={`Remove ${file ?? `document ${i + 1}`}`} onClick={() => remove(i)}>
            ✕
          </Tool>
        </div>
      ))}
    </DropArea>
  );
}

export function CouncilEditor() {
  const { form, edit, problemsAt } = useDraft<CouncilForm>();
  const catalog = useLoad(loadCatalog, []);
  const bound = (key: "topic" | "decision" | "goal") => ({
    value: form[key],
    problems: problemsAt([key], !form[key]),
    onChange: (text: string) => edit((next) => Object.assign(next, { [key]: text })),
  });
  return (
    <>
      <Section title="The question">
        <TextField isBare rows={3} label="Your question" placeholder="Should we add a free plan?" {...bound("topic")} />
      </Section>
      <Section title="Who advises">
        <Loaded from={catalog} waiting="Finding the roles…">
          {(data) => <Roles {...data} />}
        </Loaded>
      </Section>
      <Section title="What they read">
        <Documents />
      </Section>
      <Section title="How they decide">
        <div class="halves">
          <TextField
            label="Stances (optional)"
            hint="Such as “Ship / Defer / Reject”. Without any, each words its own."
            {...bound("decision")}
          />
          <SelectField
            label="Rounds"
            value={String(form.rounds)}
            choices={ROUNDS.map((name, i) => [String(i + 1), name])}
            onChange={(rounds) => edit((next) => Object.assign(next, { rounds: Number(rounds) }))}
          />
        </div>
        <TextField rows={1} label="Goal (optional)" hint="What a good answer should achieve." {...bound("goal")} />
      </Section>
    </>
  );
}
