import { pictureName } from "../../engine/briefs.ts";
import type { Job } from "../../engine/jobs.ts";
import type { Procedure } from "../../engine/procedure.ts";
import type { Study, Variant } from "../../engine/study.ts";
import { type Card, cardText } from "../../spec/card.ts";
import { fenced } from "../../text/escape.ts";
import { paragraphs } from "../../text/words.ts";
import { NO_TARGET } from "./target.ts";
import { namesUsed, parseTemplate, type TemplatePart } from "./template.ts";

const wholeCard = (card: Card): string =>
  Object.entries(card)
    .filter(([field, value]) => field !== "id" && value !== "")
    .map(([field, value]) => `- ${field.replaceAll("_", " ")}: ${cardText(value)}`)
    .join("\n");

/**
 * Fills the template in one pass, so nothing inside a context or a card is ever expanded. For a host the contexts
 * stay in place. For a backend they move to the shared part, which the provider caches.
 */
export function templateBriefs({ manifest, definition, template, contexts, pictures = {} }: Study): Procedure["brief"] {
  const parts = parseTemplate(template);
  const used = namesUsed(template, "context");
  const pictureByKey = new Map(Object.entries(pictures));
  const pictureOf = (variant: Variant, name: string) => pictureByKey.get(variant.files[name] ?? "");
  const picturesOf = (variant: Variant) => used.flatMap((name) => pictureOf(variant, name) ?? []);

  function textOf(variant: Variant, name: string, wrap = (text: string) => text): string {
    const picture = pictureOf(variant, name);
    return picture ? `(${pictureName(picturesOf(variant), picture)})` : wrap(contexts[variant.files[name] ?? ""] ?? "");
  }

  const shown = manifest.variants.map(picturesOf);
  const shared = manifest.variants.map((variant) => {
    const names = used.filter((name) => name in variant.files);
    return paragraphs(...names.map((name) => `# Material: ${name}\n\n${textOf(variant, name, fenced)}`));
  });

  function fill(part: TemplatePart, { card, variant: index }: Job, answerPath?: string): string {
    if (typeof part === "string") return part;
    const { scope, name } = part;
    const variant = manifest.variants[index] as Variant;
    switch (scope) {
      case "card":
        return name ? cardText(card[name]) : wholeCard(card);
      case "context":
        return variant.values[name] ?? (answerPath ? textOf(variant, name) : `(the material "${name}", given above)`);
      case "item":
        return name ? `(the item's "${name}", given below)` : "(the item, given below)";
      case "answer":
        return answerPath ?? "your reply";
      case "run":
        return manifest.id;
      case "unit":
        return card.id;
      case "target":
        return manifest.audience?.sent ? manifest.audience.text : NO_TARGET;
      default:
        return definition.disclosure;
    }
  }

  return (job, _state, answerPath) => ({
    shared: answerPath ? "" : (shared[job.variant] ?? ""),
    own: parts.map((part) => fill(part, job, answerPath)).join(""),
    pictures: shown[job.variant],
  });
}
