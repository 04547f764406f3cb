import * as z from "zod";
import { METHODS } from "../../engine/shares.ts";
import { sentence } from "../../spec/card.ts";
import { fileOption, grouped, option, pathsOr, size, someText } from "../../spec/option.ts";
import type { ProfileInput } from "../../spec/profile.ts";
import type { NamedText, Rows } from "../../spec/source.ts";
import type { UnitsInput } from "../../spec/units.ts";
import { MAX_VARIANTS } from "../../spec/variants.ts";
import type { KindInput } from "../kind.ts";
import type { DefinitionInput } from "./definition.ts";
import type { SurveyInput } from "./survey/file.ts";

export const pollOptions = () =>
  grouped("Panels, juries and fan-outs:", {
    definition: fileOption<DefinitionInput>("the study, in JSON or YAML"),
    survey: fileOption<SurveyInput>("a file of questions, in place of a definition"),
    audience: option(sentence(500), "<sentence>", "who a panel stands for, in words; every unit is told"),
    profile: fileOption<ProfileInput>("the audience that a panel is dealt from"),
    population: fileOption<Rows>("deal real rows in place of a profile: CSV, TSV, XLSX, JSON or JSON Lines"),
    columns: option(z.array(someText).min(1), "<a,b>", "the population's columns that a model may see", {
      isList: true,
    }),
    weight: option(someText, "<column>", "deal the population's rows in proportion to this column"),
    n: option(size, "<count>", "a panel's size (a preset's default: 12, or 24 for votes)"),
    method: option(
      z.enum(METHODS),
      "<name>",
      "shares: ask each card how 100 like it would answer; votes: ask it as one person",
    ),
    units: fileOption<UnitsInput | Rows>("a fan-out's units, in JSON or YAML, or as a table"),
    context: option(
      pathsOr<Record<string, string | NamedText>>(z.array(someText)),
      "<name=file>",
      "what the units read, as NAME=FILE; - is standard input",
      { takes: "namedTexts" },
    ),
    variant: option(
      pathsOr<Record<string, readonly (string | NamedText)[]>>(z.array(someText).max(MAX_VARIANTS)),
      "<name=file>",
      "one version of a context, as NAME=FILE; give two or more to compare them",
      { takes: "namedTexts" },
    ),
    label: option(z.array(sentence(80)).max(MAX_VARIANTS), "<text>", "what to call each variant, in their order"),
    ladder: option(someText, "<name=prices>", "give a context each price in turn, as in price=3.50,4.20"),
    repeat: option(z.int().min(1).max(20), "<times>", "ask each card up to 20 times, to measure noise; it counts once"),
  });

export type PollOptions = ReturnType<typeof pollOptions>;

export type PollInput = KindInput<PollOptions>;
