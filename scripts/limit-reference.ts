import { DEFAULT_MAX_ITEMS, ITEM_MAX } from "../src/engine/fields/list.ts";
import { DEFAULT_MAX, LONGEST_TEXT } from "../src/engine/fields/string.ts";
import { MAX_TEXT_BYTES } from "../src/git/read.ts";
import { MAX_SURVEY_CARDS } from "../src/kinds/audit/define.ts";
import { MAX_MATERIAL_BYTES } from "../src/kinds/council/define.ts";
import { MAX_SEED } from "../src/kinds/kind.ts";
import { MAX_CARDS_MIB } from "../src/kinds/poll/cards.ts";
import { MAX_CALLS } from "../src/kinds/poll/define.ts";
import { MAX_GROUPS } from "../src/kinds/poll/tally/groups.ts";
import { MAX_CHANGE_BYTES } from "../src/kinds/review/gather.ts";
import { MAX_CHARACTERS as MAX_GUIDELINE_CHARACTERS } from "../src/kinds/review/guidelines.ts";
import { MAX_OUTPUT_BYTES } from "../src/process/run.ts";
import { MAX_CELL_CHARACTERS, MAX_CELLS as MAX_EXPORTED_CELLS } from "../src/render/xlsx.ts";
import { MOST_CALLS_IN_BATCH } from "../src/runner/batch/send.ts";
import { MAX_THEMES } from "../src/spec/codebook.ts";
import { MAX_UNPACKED_BYTES as MAX_OFFICE_BYTES } from "../src/spec/material/office.ts";
import { MAX_PAGES } from "../src/spec/material/pdf.ts";
import { MAX_ELEMENTS } from "../src/spec/material/web-page.ts";
import { MAX_QUESTIONS } from "../src/spec/past-survey.ts";
import { MAX_PICTURES, MAX_TOTAL_BYTES } from "../src/spec/picture.ts";
import { MAX_DOCUMENT_BYTES, MAX_FILE_BYTES, MAX_REPLY_BYTES, MAX_UNITS } from "../src/spec/source.ts";
import { MAX_DEPTH } from "../src/spec/syntax.ts";
import { MAX_CELLS, MAX_ROWS } from "../src/spec/table/grid.ts";
import { MAX_UNPACKED_BYTES as MAX_WORKBOOK_BYTES } from "../src/spec/table/xlsx.ts";
import { MAX_COLUMNS } from "../src/spec/units.ts";
import { MAX_VARIANTS } from "../src/spec/variants.ts";
import { MAX_ALIASES, MAX_YAML_CHARACTERS } from "../src/spec/yaml.ts";
import { MAX_UNPACKED_BYTES as MAX_PDF_BYTES } from "../src/store/pdf-streams.ts";
import { MAX_BYTES as MAX_PICTURE_BYTES, MAX_SIDE } from "../src/store/pictures/read.ts";
import { GENERATED, tableOf } from "./markdown.ts";

const count = (limit: number): string => limit.toLocaleString("en-US");
const mebibytes = (bytes: number): string => `${bytes / 2 ** 20} MiB`;

export function limitReference(): string {
  const rows = [
    ["Cards, jurors or items in a run", count(MAX_UNITS)],
    ["The text of all cards together", `${MAX_CARDS_MIB} MiB`],
    ["Planned calls in a run", count(MAX_CALLS)],
    ["Calls in one batch; a larger run is split", count(MOST_CALLS_IN_BATCH)],
    ["A seed", count(MAX_SEED)],
    ["Versions, or prices in a ladder", count(MAX_VARIANTS)],
    ["Groups of one field in a tally; the largest are kept", count(MAX_GROUPS)],
    ["Themes in a codebook", count(MAX_THEMES)],
    ["Questions of a past survey in an audit", count(MAX_QUESTIONS)],
    ["Cards that answer such a survey", count(MAX_SURVEY_CARDS)],
    ["An input file", mebibytes(MAX_FILE_BYTES)],
    ["A YAML file, a template or an agent's file", mebibytes(MAX_YAML_CHARACTERS)],
    ["Levels of nesting in JSON or YAML", count(MAX_DEPTH)],
    ["Aliases in a YAML file", count(MAX_ALIASES)],
    ["A model's reply", mebibytes(MAX_REPLY_BYTES)],
    ["The output of an agent CLI or a `--command` program", mebibytes(MAX_OUTPUT_BYTES)],
    ["Characters of a `string` in an answer", `${count(DEFAULT_MAX)}, or ${count(LONGEST_TEXT)} with \`max\``],
    ["A `list` in an answer", `${DEFAULT_MAX_ITEMS} texts, or its \`maxItems\`, of ${count(ITEM_MAX)} characters each`],
    ["A PDF, Word, PowerPoint or `.mhtml` file", mebibytes(MAX_DOCUMENT_BYTES)],
    ["A Word or PowerPoint file, unpacked and without its pictures", mebibytes(MAX_OFFICE_BYTES)],
    ["Elements of a web page, with its frames", count(MAX_ELEMENTS)],
    ["Pages of a PDF", count(MAX_PAGES)],
    ["A PDF, unpacked and without its pictures", mebibytes(MAX_PDF_BYTES)],
    ["A picture", `${MAX_PICTURE_BYTES / 1e6} MB, and ${count(MAX_SIDE)} pixels a side`],
    ["Pictures in one brief", `${count(MAX_PICTURES)}, of ${MAX_TOTAL_BYTES / 1e6} MB together`],
    ["Rows of a table", count(MAX_ROWS)],
    ["Columns of a fan-out's units", count(MAX_COLUMNS)],
    ["Cells of a workbook or a JSON table that is read", count(MAX_CELLS)],
    ["A workbook that is read, unpacked", mebibytes(MAX_WORKBOOK_BYTES)],
    ["Cells of an exported workbook", count(MAX_EXPORTED_CELLS)],
    ["Characters in one of those cells", count(MAX_CELL_CHARACTERS)],
    ["A council's documents and diff together", mebibytes(MAX_MATERIAL_BYTES)],
    ["The change that `moot review` reads", mebibytes(MAX_CHANGE_BYTES)],
    ["One file of that change", mebibytes(MAX_TEXT_BYTES)],
    ["Characters in a file of a review's rules", count(MAX_GUIDELINE_CHARACTERS)],
  ];
  const intro = `[File formats](formats.md) gives the bounds of each key. ${GENERATED}`;
  return `# Limits\n\n${intro}\n\n${tableOf(["What", "At most"], rows)}\n`;
}
