import { VENDORS, type Vendor } from "../src/backends/http/vendors.ts";
import { EXIT_CODES } from "../src/cli/execute.ts";
import { MAX_TEXT_BYTES } from "../src/git/read.ts";
import * as library from "../src/index.ts";
import { MAX_MATERIAL_BYTES } from "../src/kinds/council/define.ts";
import { MAX_CALLS } from "../src/kinds/poll/define.ts";
import { MAX_CHANGE_BYTES } from "../src/kinds/review/gather.ts";
import { loadTools } from "../src/mcp/tools.ts";
import { MAX_CELLS as MAX_EXPORTED_CELLS } from "../src/render/xlsx.ts";
import { MAX_THEMES } from "../src/spec/codebook.ts";
import { MAX_UNPACKED_BYTES as MAX_OFFICE_BYTES } from "../src/spec/material/office.ts";
import { MAX_PAGES } from "../src/spec/material/pdf.ts";
import { MAX_ELEMENTS } from "../src/spec/material/web-page.ts";
import { MAX_QUESTIONS } from "../src/spec/past-survey.ts";
import { MAX_PICTURES } from "../src/spec/picture.ts";
import { MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, MAX_REPLY_BYTES, MAX_UNITS } from "../src/spec/source.ts";
import { MAX_DEPTH } from "../src/spec/syntax.ts";
import { MAX_CELLS, MAX_ROWS } from "../src/spec/table/grid.ts";
import { MAX_UNPACKED_BYTES as MAX_WORKBOOK_BYTES } from "../src/spec/table/xlsx.ts";
import { MAX_VARIANTS } from "../src/spec/variants.ts";
import { MAX_YAML_CHARACTERS } from "../src/spec/yaml.ts";
import { MAX_BYTES as MAX_PICTURE_BYTES, MAX_SIDE } from "../src/store/pictures/read.ts";
import { code, codeList, tableOf } from "./markdown.ts";

const GENERATED = "`npm run generate` writes this page from the code.";

function exitTable(): string {
  const statusesOf = (exit: number): string[] => Object.keys(EXIT_CODES).filter((key) => EXIT_CODES[key] === exit);
  const rows = [...new Set(Object.values(EXIT_CODES))].map((exit) => [String(exit), codeList(statusesOf(exit))]);
  return tableOf(["Exit", "The result's `status`"], [["0", "Any other"], ...rows]);
}

function vendorTable(): string {
  const rows = Object.entries<Vendor>(VENDORS).map(([name, vendor]) => [
    code(name),
    vendor.keyEnv.map(code).join(" or ") || "None",
    vendor.defaultModel ? code(vendor.defaultModel) : "None: give `--model`",
    vendor.baseUrlEnv ? code(vendor.baseUrlEnv) : "",
    codeList(Object.values(vendor.headerEnv ?? {})),
  ]);
  return tableOf(["`--backend`", "Key", "Default model", "Another address", "Sent with the key"], rows);
}

function exportedNames(): string[] {
  return Object.entries(library).flatMap(([name, value]) =>
    typeof value === "function" ? name : Object.keys(value).map((member) => `${name}.${member}`),
  );
}

/** The names that a script or a program relies on. */
export async function programReference(): Promise<string> {
  const tools = (await loadTools()).map(({ name, actions }) => [code(name), codeList(Object.keys(actions))]);
  const sections = [
    `# Interfaces\n\n${GENERATED}`,
    `## Exit codes\n\n${exitTable()}`,
    `## Model APIs\n\n${vendorTable()}`,
    `## Library exports\n\n${codeList(exportedNames())}`,
    `## MCP tools\n\n${tableOf(["Tool", "Actions"], tools)}`,
  ];
  return `${sections.join("\n\n")}\n`;
}

const count = (limit: number): string => limit.toLocaleString("en-US");
const mebibytes = (bytes: number): string => `${bytes / 2 ** 20} MiB`;

export function limitReference(): string {
  const rows = [
    ["Cards, jurors or items in a run", count(MAX_UNITS)],
    ["Planned calls in a run", count(MAX_CALLS)],
    ["Versions, or prices in a ladder", count(MAX_VARIANTS)],
    ["Themes in a codebook", count(MAX_THEMES)],
    ["Questions of a past survey in an audit", count(MAX_QUESTIONS)],
    ["An input file", mebibytes(MAX_FILE_BYTES)],
    ["A YAML file", mebibytes(MAX_YAML_CHARACTERS)],
    ["Levels of nesting in JSON or YAML", count(MAX_DEPTH)],
    ["A model's reply", mebibytes(MAX_REPLY_BYTES)],
    ["A PDF, Word, PowerPoint or `.mhtml` file", mebibytes(MAX_DOCUMENT_BYTES)],
    ["A Word or PowerPoint file, unpacked and without its pictures", mebibytes(MAX_OFFICE_BYTES)],
    ["Elements of a web page, with its frames", count(MAX_ELEMENTS)],
    ["Pages of a PDF", count(MAX_PAGES)],
    ["A picture", `${MAX_PICTURE_BYTES / 1e6} MB, and ${count(MAX_SIDE)} pixels a side`],
    ["Pictures in one brief", count(MAX_PICTURES)],
    ["Rows of a table", count(MAX_ROWS)],
    ["Cells of a workbook or a JSON table that is read", count(MAX_CELLS)],
    ["A workbook that is read, unpacked", mebibytes(MAX_WORKBOOK_BYTES)],
    ["Cells of an exported workbook", count(MAX_EXPORTED_CELLS)],
    ["A council's documents and diff together", mebibytes(MAX_MATERIAL_BYTES)],
    ["The change that `moot review` reads", mebibytes(MAX_CHANGE_BYTES)],
    ["One file of that change", mebibytes(MAX_TEXT_BYTES)],
  ];
  const intro = `[File formats](formats.md) gives the bounds of each key. ${GENERATED}`;
  return `# Limits\n\n${intro}\n\n${tableOf(["What", "At most"], rows)}\n`;
}
