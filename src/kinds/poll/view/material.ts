import { type Doc, details, heading, paragraph, verbatim } from "../../../render/doc.ts";
import { capitalized, clip, spokenName } from "../../../text/words.ts";
import type { Poll } from "../definition.ts";
import { shownVariants, variantNames } from "../offers.ts";

const SHORT_TEXT = 600;
const TEXT_MAX = 4000;
/** In characters of base64. A larger picture would make the page too heavy to mail. */
const PICTURE_MAX = 1_400_000;

function layoutOne({ contexts, pictures = {} }: Poll, key: string, title: string): Doc {
  const picture = Object.hasOwn(pictures, key) ? pictures[key] : undefined;
  const description = `${title}: a picture of ${picture?.width} by ${picture?.height} pixels.`;
  if (picture)
    return [picture.data.length > PICTURE_MAX ? paragraph(description) : { type: "picture", picture, description }];
  const text = (contexts[key] ?? "").trim();
  return [text.length > SHORT_TEXT ? details("The text", [verbatim(clip(text, TEXT_MAX))]) : paragraph(text)];
}

/** What the cards were shown, for a reader who has not seen the files. */
export function layoutMaterial(study: Poll): Doc {
  const { manifest } = study;
  const names = variantNames(manifest);
  const titles = new Map<string, string>();
  for (const place of shownVariants(manifest))
    for (const [name, key] of Object.entries(manifest.variants[place]?.files ?? {}))
      titles.set(key, key === name ? capitalized(spokenName(name)) : (names[place] as string));
  const parts = [...titles].flatMap(([key, title]) => [heading(3, title), ...layoutOne(study, key, title)]);
  return parts.length ? [heading(2, "What they were shown"), ...parts] : [];
}
