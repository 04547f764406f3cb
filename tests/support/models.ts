import fs from "node:fs";
import path from "node:path";
import { parse } from "yaml";
import { repository } from "./project.ts";

// Invented models for the audit. Each gives the share that would buy, from the text of a brief.

const { products } = parse(fs.readFileSync(path.join(repository, "audits/controls.yml"), "utf8"));

const shows = (brief, choose) => products.some((product) => brief.includes(choose(product)));

export function sensible(brief) {
  if (shows(brief, ({ absurd }) => absurd)) return 1;
  if (shows(brief, ({ dearer }) => dearer)) return 6;
  return brief.includes("very hard") ? 25 : 45;
}

export const constant = () => 40;

/** Sensible, but it gives each product's second wording some points more. */
export const swayedBy = (points) => (brief) =>
  sensible(brief) + (shows(brief, ({ wordings }) => wordings[1]) ? points : 0);

/** It gives a survey question's first option 70, and its second 30. */
function chooses(options) {
  const [first, second] = options;
  return { answer: { [first]: 70, [second]: 30 } };
}

/** For `startProvider`. `models` has a function of the brief for each model's name. */
export const answerAs =
  (models) =>
  ({ system, user, schema, model }) => {
    const options = schema.properties.answer?.required;
    return { answer: options ? chooses(options) : { buys: models[model](system + user) } };
  };
