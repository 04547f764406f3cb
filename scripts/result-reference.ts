import path from "node:path";
import { API, type Checker, SymbolFlags, type Type, TypeFlags } from "typescript/sync";
import { cell, code, codeList, tableOf } from "./markdown.ts";

const ENTRY = path.resolve("src/index.ts");

/** By the name of the type that the library exports. */
const TITLES = {
  Tally: "A panel, survey, jury or fan-out: `tally`",
  ItemTally: "A jury over many items: `tally`",
  Synthesis: "A council: `synthesis`",
  Review: "A code review: `review`",
  Finding: "One of a review's `findings`",
  Audit: "An audit: `audit`",
  JobAnswer: "One of the library's `answers`",
  Reply: "A reply of your own backend",
  Usage: "A reply's `usage`: tokens, with the cached ones in `input`",
  Fault: "A backend's `fault`",
  Picture: "One of `brief.pictures`",
};

/** The keys of an object, of a list's entries or of a record's values, or else the kind of value. */
function contentsOf(checker: Checker, declared: Type): string {
  const type = checker.getNonNullableType(declared);
  const [entry] = checker.isArrayType(type) && type.isTypeReference() ? checker.getTypeArguments(type) : [];
  if (entry) return `list of ${contentsOf(checker, entry)}`;
  if (type.isUnionType()) {
    const words = type.getTypes().filter((member) => member.isStringLiteralType());
    if (words.length) return words.map(({ value }) => code(`"${value}"`)).join(" or ");
    const isMixed = type.getTypes().some((member) => member.flags & TypeFlags.String);
    if (isMixed) return "any value";
  }
  if (type.flags & TypeFlags.StringLike) return "text";
  if (type.flags & TypeFlags.NumberLike) return "number";
  if (type.flags & TypeFlags.BooleanLike) return "boolean";
  const [index] = checker.getIndexInfosOfType(type);
  if (index) return `by name: ${contentsOf(checker, index.valueType)}`;
  return `{ ${codeList(checker.getPropertiesOfType(type).map(({ name }) => name))} }`;
}

function fieldTable(checker: Checker, type: Type): string {
  const rows = checker.getPropertiesOfType(type).map((field) => {
    const name = field.flags & SymbolFlags.Optional ? `${field.name}?` : field.name;
    const notes = checker.getDocumentationCommentOfSymbol(field).replaceAll("\n", " ");
    return [code(name), contentsOf(checker, checker.getTypeOfSymbol(field)), cell(notes)];
  });
  return tableOf(["Field", "Holds", "Notes"], rows);
}

/** The fields of each kind's result, read from the library's types. */
export function resultReference(): string {
  const api = new API();
  const { checker } = api.createProgram([ENTRY], { strict: true, allowImportingTsExtensions: true }).getProject();
  const entry = checker.getSymbolOfSourceFile(ENTRY);
  const exported = entry ? checker.getExportsOfModule(entry) : [];
  const sections = Object.entries(TITLES).map(([typeName, title]) => {
    const symbol = exported.find(({ name }) => name === typeName);
    if (!symbol) throw new Error(`src/index.ts does not export the type ${typeName}.`);
    return `## ${title}\n\n${fieldTable(checker, checker.getDeclaredTypeOfSymbol(checker.getAliasedSymbol(symbol)))}`;
  });
  api.close();
  const intro =
    "These are the objects that `--json`, the library and the MCP server return, and that a run's folder holds as JSON. " +
    "A field with `?` may be absent, and the types say which may be null. `npm run generate` writes this page from the library's types, which also give the deeper levels.";
  return `# Results\n\n${intro}\n\n${sections.join("\n\n")}\n`;
}
