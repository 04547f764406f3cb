import type { Archive } from "./archive.ts";
import { parseXml, type Xml } from "./xml.ts";

/** One XML file of an Office file, and the way to those that it refers to. */
export interface Part {
  root: Xml;
  /** Throws if that part is missing, since its text would be. */
  byId(id: string | undefined): Part;
  /** `type` is the last word of the relationship's type, such as `styles`. */
  byType(type: string): Part | undefined;
  pathOf(id: string | undefined): string | undefined;
}

interface Relationship {
  id?: string;
  type?: string;
  path: string;
}

const parse = (bytes: Buffer): Xml => parseXml(new TextDecoder("utf-8", { fatal: true }).decode(bytes));

function relationshipsOf(archive: Archive, path: string): Relationship[] {
  const bytes = archive.get(path.replace(/[^/]*$/, "_rels/$&.rels"));
  const all = bytes ? parse(bytes).children : [];
  return all
    .filter(({ attributes }) => attributes.TargetMode !== "External")
    .map(({ attributes: { Id, Type, Target = "" } }) => ({
      id: Id,
      type: Type?.split("/").at(-1),
      path: decodeURI(new URL(Target, `file:///${path}`).pathname.slice(1)),
    }));
}

/** The document, the presentation or the workbook. */
export function mainPart(archive: Archive): Part {
  const opened = new Map<string, Part>();
  const open = (path = ""): Part => {
    const known = opened.get(path);
    if (known) return known;
    const bytes = archive.get(path);
    if (!bytes) throw new Error("a part of it is missing");
    const relationships = relationshipsOf(archive, path);
    const pathOf = (wanted: string | undefined) => relationships.find(({ id }) => id === wanted)?.path;
    const byType = (wanted: string): Part | undefined => {
      const found = relationships.find(({ type }) => type === wanted);
      return found && open(found.path);
    };
    const part: Part = { root: parse(bytes), byId: (id) => open(pathOf(id)), byType, pathOf };
    opened.set(path, part);
    return part;
  };
  return open(relationshipsOf(archive, "").find(({ type }) => type === "officeDocument")?.path);
}
