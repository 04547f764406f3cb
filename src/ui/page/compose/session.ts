import { type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { StudyForm } from "../../../kinds/drafts/form.ts";
import { call, type OutputOf } from "../parts/api.ts";

export type OpenedDraft = OutputOf<"draft">;

/** A draft that is open in the editor. Every edit goes to the server at once, one request at a time. */
export class DraftSession {
  readonly id: string;
  readonly form: Signal<StudyForm>;
  readonly standing: Signal<OutputOf<"keepDraft">>;
  /** Why the last edit did not reach the server. */
  readonly error = signal<Error | undefined>(undefined);
  /** The user has tried to go on, so blank fields show their problems too. */
  readonly isStrict = signal(false);
  readonly uploads = signal(0);
  /** What was removed since the last other edit, each with the form as it was before. */
  readonly removed = signal<{ what: string; form: StudyForm }[]>([]);
  readonly #kept: Signal<StudyForm>;
  #queue: Promise<unknown> = Promise.resolve();

  constructor({ id, form, ...standing }: OpenedDraft) {
    this.id = id;
    this.form = signal(form);
    this.#kept = signal(form);
    this.standing = signal(standing);
  }

  get isKept(): boolean {
    return this.#kept.value === this.form.value;
  }

  /** `change` alters a copy of the form as it is now. If it removes something, `what` names that, and it can be undone. */
  edit(change: (form: StudyForm) => unknown, what?: string): void {
    const before = this.form.value;
    const form = structuredClone(before);
    change(form);
    this.removed.value = what ? [...this.removed.value, { what, form: before }] : [];
    this.form.value = form;
    this.keep();
  }

  undo(): void {
    this.form.value = this.removed.value.at(-1)?.form ?? this.form.value;
    this.removed.value = this.removed.value.slice(0, -1);
    this.keep();
  }

  /** Settles once the server has every edit, or `error` says why not. */
  async keep(): Promise<void> {
    this.error.value = await this.#inTurn(() => this.#send()).then(
      () => undefined,
      (error: Error) => error,
    );
  }

  /** Writes the study's file, and gives what runs it. */
  save(asNew = false): Promise<OutputOf<"saveDraft">["input"]> {
    return this.#inTurn(async () => {
      const { input, ...standing } = await call("saveDraft", { ...this.#version(), asNew });
      this.standing.value = standing;
      this.removed.value = [];
      return input;
    });
  }

  /** Asks again how the draft stands, since its file may have changed. */
  async refresh(): Promise<void> {
    const { isOutdated } = await call("draftStanding", { id: this.id });
    this.standing.value = { ...this.standing.value, isOutdated };
  }

  #version = () => ({ id: this.id, revision: this.standing.value.revision });

  async #send(): Promise<void> {
    if (this.isKept) return;
    const form = this.form.value;
    this.standing.value = await call("keepDraft", { ...this.#version(), form });
    this.#kept.value = form;
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => undefined);
    return done;
  }
}

export const SessionContext = createContext(undefined as unknown as DraftSession);

/** The open draft, for a part of the editor that knows which kind it is. */
export function useDraft<F extends StudyForm>() {
  const session = useContext(SessionContext);
  return {
    session,
    form: session.form.value as F,
    edit: (change: (form: F) => unknown, removed?: string): void =>
      session.edit(change as (form: StudyForm) => unknown, removed),
    /** The problems at exactly these places. A field that is still blank is not scolded. */
    problemsAt(fields: string[], isBlank = false): string[] {
      if (isBlank && !session.isStrict.value) return [];
      const found = session.standing.value.problems.filter(({ field }) => fields.includes(field));
      return [...new Set(found.map(({ message }) => message))];
    },
  };
}
