import type { Brief } from "../engine/call.ts";
import type { Picture } from "../spec/picture.ts";

export const dataUrl = ({ mediaType, data }: Picture): string => `data:${mediaType};base64,${data}`;

/** A picture as a block of Anthropic's Messages, which Claude Code takes too. */
export const imageBlock = ({ mediaType, data }: Picture) =>
  ({ type: "image", source: { type: "base64", media_type: mediaType, data } }) as const;

/**
 * A user's message: each picture with its number, and then the job's own part. `marker` goes on the last text that
 * jobs share, so that a cache covers the pictures. Some gateways take a marker only on text.
 */
export function userContent<Block>({ own, pictures }: Brief, blockOf: (picture: Picture) => Block, marker?: object) {
  if (!pictures?.length) return own;
  const textBlock = (text: string, fields?: object) => ({ type: "text" as const, text, ...fields });
  const shared = pictures.flatMap((picture, i) => [
    blockOf(picture),
    textBlock(`(That was picture ${i + 1}.)\n\n`, i === pictures.length - 1 ? marker : undefined),
  ]);
  return [...shared, textBlock(own)];
}

/** The words in which servers refuse a picture. */
export const ABOUT_PICTURES =
  /image[_ ](url|inputs?|data|exceeds|dimensions)|\.image\.source|(support|accept|process|decode|load|invalid|unsupported|at most \d+) (the )?(images?|vision)\b|(images|vision) (is|are) not|multi-?modal (model|data|input|support)|not a vlm|mmproj/i;

export const PICTURE_FIX = "If the model takes no pictures, resume with one that does.";
