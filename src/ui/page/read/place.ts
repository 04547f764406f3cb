import type { RunChoices } from "../../../operations/choices.ts";
import type { Cut } from "../../../spec/cut.ts";
import { href } from "../parts/address.ts";
import { route } from "../parts/route.ts";
import type { ResultProps } from "./props.ts";

export interface ReadingProps extends ResultProps {
  choices: RunChoices;
}

/** The cut that the address holds. */
export function cutHere(): Cut {
  const { query } = route.value;
  return { by: query.getAll("by"), where: query.getAll("where") };
}

export const valueHere = (key: string): string | undefined => route.value.query.get(key) || undefined;

type Query = NonNullable<Parameters<typeof href>[1]>;

/** This address, with some of its query changed. */
export function hereWith(changes: Query): string {
  const { parts, query } = route.value;
  return href(parts, { ...Object.fromEntries([...query.keys()].map((key) => [key, query.getAll(key)])), ...changes });
}

/** This view, with nothing open over it. */
export const hereAlone = (): string =>
  valueHere("open") === "answers" ? href(route.value.parts, { ...cutHere() }) : hereWith({ open: undefined });
