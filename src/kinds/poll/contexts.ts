import type { Setup, Variant } from "../../engine/study.ts";
import { refuseProblems, togetherAsync } from "../../error.ts";
import { type Picture, refuseTooManyPictures, type Shown, splitShown } from "../../spec/picture.ts";
import { invalidInput } from "../../spec/source.ts";
import { type Assignment, parseAssignment, parseLadder } from "../../spec/variants.ts";
import { loadDocument } from "../../store/documents.ts";
import type { Project } from "../../store/project.ts";
import { either, suggestion } from "../../text/words.ts";
import { type Definition, declaredContexts } from "./definition.ts";
import type { PollInput } from "./options.ts";

interface Material extends Pick<Setup, "variants" | "ladder"> {
  contexts: Record<string, string>;
  pictures: Record<string, Picture>;
  /** The contexts that differ between variants. */
  varied: string[];
  /** How each document was turned into text. */
  notes: string[];
}

/** A context, from the file that `value` names unless it has its own `text`. */
export interface GivenContext extends Assignment {
  text?: string;
  label?: string;
}

/** What is to be shown, before any file is read. */
export interface Showing {
  fixed: GivenContext[];
  versions: GivenContext[];
  ladder?: ReturnType<typeof parseLadder>;
}

/** As the flags give it. */
export function showingOf({ context = [], variant = [], label, ladder }: PollInput): Showing {
  if (label && label.length !== variant.length)
    refuseProblems([`Give one --label for each --variant: there are ${label.length} and ${variant.length}.`]);
  return {
    fixed: context.map((text) => parseAssignment("--context", text, "pitch=pitch.md")),
    versions: variant.map((text, i) => ({ ...parseAssignment("--variant", text, "pitch=a.md"), label: label?.[i] })),
    ladder: ladder === undefined ? undefined : parseLadder(ladder),
  };
}

function namingProblems(definition: Definition, given: string[]): string[] {
  const declared = declaredContexts(definition);
  const takes = declared.length ? ` It takes ${either(declared, "and")}.` : " It takes none.";
  const unknown = given.filter((name) => !declared.includes(name));
  return [
    ...unknown.map((name) => `The definition has no context "${name}".${suggestion(name, declared) || takes}`),
    ...given
      .filter((name, i) => given.indexOf(name) !== i)
      .map((name) => `The context "${name}" is given twice. To compare versions, use --variant for each.`),
    ...definition.brief.context
      .filter((name) => !given.includes(name))
      .map((name) => `The context "${name}" is missing: add --context ${name}=FILE.`),
  ];
}

async function loadContext(project: Project, { value: file, text }: GivenContext, isCode: boolean): Promise<Shown> {
  if (text !== undefined) return { name: file, text };
  const shown: Shown = await loadDocument(project, file, { isCode });
  if (shown.picture || shown.text.trim()) return shown;
  throw invalidInput(`${shown.name} is empty. Put in it what the units should read.`);
}

function versionProblems({ versions, ladder }: Showing): string[] {
  if (versions.length === 0) return [];
  if (ladder && versions.some(({ name }) => name === ladder.name))
    return [`--variant and --ladder both name "${ladder.name}". Give the prices a context of their own.`];
  if (versions.length === 1) return ["--variant needs two versions or more. For one, use --context."];
  return new Set(versions.map(({ name }) => name)).size > 1 ? ["Every --variant must name the same context."] : [];
}

/** One variant for each version, or a single one where there are none. */
function versionVariants(project: Project, { fixed, versions }: Showing, values: Variant["values"]): Variant[] {
  const files = Object.fromEntries(fixed.map(({ name }) => [name, name]));
  if (versions.length === 0) return [{ name: "", files, values }];
  const labels = versions.map(({ label, value }) => label ?? project.files?.get(value)?.name ?? value);
  return versions.map(({ name }, i) => ({
    name: labels.indexOf(labels[i] as string) === i ? (labels[i] as string) : `${labels[i]} (${i + 1})`,
    files: { ...files, [name]: `${name}.${i + 1}` },
    values,
  }));
}

function atEveryPrice(versions: Variant[], ladder: NonNullable<Showing["ladder"]>): Variant[] {
  return versions.flatMap(({ name: version, files, values }) =>
    ladder.rungs.map(({ text }, rung) => {
      const priced = { name: text, files, values: { ...values, [ladder.name]: text } };
      return versions.length === 1 ? priced : { ...priced, name: `${version} at ${text}`, offer: { version, rung } };
    }),
  );
}

/** Reads what the units are shown, in each of its versions. */
export async function loadContexts(
  project: Project,
  definition: Definition,
  showing: Showing,
  isCode: boolean,
): Promise<Material> {
  const { fixed, versions, ladder } = showing;
  const varied = [...new Set([versions[0]?.name, ladder?.name])].filter((name) => name !== undefined);
  const given = [...fixed.map(({ name }) => name), ...varied];
  const keyed = [...fixed, ...versions.map((version, i) => ({ ...version, name: `${version.name}.${i + 1}` }))];
  const check = () => refuseProblems([...versionProblems(showing), ...namingProblems(definition, given)]);
  const loads = keyed.map((context) => () => loadContext(project, context, isCode));
  const [, loaded] = await togetherAsync(check, () => togetherAsync(...loads));
  const defaults = Object.entries(definition.brief.optional ?? {});
  const values = Object.fromEntries(defaults.filter(([name]) => !given.includes(name)));
  const unpriced = versionVariants(project, showing, values);
  const variants = ladder ? atEveryPrice(unpriced, ladder) : unpriced;
  const { contexts, pictures } = splitShown(keyed.map(({ name }, i) => [name, loaded[i] as Shown]));
  for (const variant of variants)
    refuseTooManyPictures(Object.values(variant.files).flatMap((key) => pictures[key] ?? []));
  return {
    contexts,
    pictures,
    variants,
    ladder: ladder && { context: ladder.name, values: ladder.rungs.map(({ value }) => value) },
    varied,
    notes: [...new Set(loaded.flatMap(({ note }) => note ?? []))],
  };
}
