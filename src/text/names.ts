const ID_MAX = 56;

const plainLetters = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** The first few words of a title that any file system can spell. It may be empty. */
export function slugOf(title: string, maxLength: number): string {
  const words = plainLetters(title.slice(0, 200)).match(/[a-z0-9]+/g) ?? [];
  return words.slice(0, 5).join("-").slice(0, maxLength).replace(/-$/, "");
}

/** The first of NAME, NAME-2, NAME-3… that is free. */
export function freeName(stem: string, isTaken: (name: string) => boolean, extension = ""): string {
  let name = stem + extension;
  for (let n = 2; isTaken(name); n++) name = `${stem}-${n}${extension}`;
  return name;
}

/** The end of a path as an id, since that tells paths apart best. It may be empty. */
export function idOfPath(path: string): string {
  const plain = plainLetters(path).replace(/[^a-z0-9_]+/g, "-");
  return plain.slice(-ID_MAX).replace(/^-|-$/g, "");
}
