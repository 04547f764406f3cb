import { tableOf } from "./markdown.ts";

// The formats that have no JSON Schema: tables, and the values of flags.

const TABLES = [
  [
    "`--population`",
    "Any",
    "`Pro` and `pro` are one value. A weight of 0 leaves its row out, and a blank or negative one is refused",
  ],
  [
    "`--real`",
    "`id` and the field's name",
    "Yes and no may be `TRUE` and `FALSE`, or `1` and `0`. A scale takes its option, and an NPS 0 to 10. Only a panel from a list needs `id`",
  ],
  ["`--items`", "Any, and optionally `id`", "The header must be the first row. JSON may be a list of texts"],
  ["`--units`", "`id`, `scope` and any others", "Several scopes are separated by `,`, `;` or `\\|`"],
  [
    "`--against`",
    "`text`, `options`, `counts`",
    "A row for each of 2 to 50 options, or a row for each question with `\\|` between options and between counts. Percentages do for counts if people chose one option each. JSON is a list of `{ text, options, counts }`",
  ],
  [
    "`--codebook`",
    "`theme`, and optionally `meaning`",
    "Plain text has one theme to a line, as `name` or `name: meaning`. YAML or JSON is a list of names or of `{ name, meaning }`, or one such list under each question's id",
  ],
];

const READING = [
  ["CSV or TSV", "Separated by commas, semicolons, tabs or `\\|`. A row with too many or too few cells is refused"],
  ["A table in JSON", "A list of objects, an object that holds one such list, or one object on each line"],
  ["A formula; a date in a workbook", "Its saved value; `2026-03-02`"],
  ["SurveyMonkey's options", "The columns `Question - Option`"],
  ["`007` or `1.10`, in YAML or CSV", "As written, wherever text is allowed"],
  ["`no` or `off`, in YAML", "Text. Only `true` and `false` are booleans"],
  ["A key given twice", "Refused"],
  ["Struck-out text; a raised number, in a document", "`~~$12~~`; `^1`"],
];

const FLAG_VALUES = [
  ["`--where plan=Pro,Team`, `plan!=Free`", "Any of these values, or none of them, in any letter case"],
  [
    '`--where age=30-44`, `"age>=65"`',
    "A range with both its ends, or a comparison. Of bands such as `45-54`, it must take whole ones",
  ],
  ["`--where stance=Defer`, `agent=lawyer`", "For `moot ask`: those members of a council"],
  [
    "`--by age`, `age:30,45`",
    "Three equal bands of a number with many values, or two under 30 cards, as a list's traits get by default; bands that start at these numbers",
  ],
  ["`--ladder 'price=$900,$1.5k'`", "`k` is thousands. `2.400` could be read two ways, so write `2400` or `2.4000`"],
  ["`--price 1,5,0.1`", "Dollars per million input, output and, optionally, cached tokens"],
  ['`--set ID=yes`, `ID="a, b"`', "An intake's boolean; its list, which may also be a JSON array"],
];

const EXPORT_COLUMNS = [
  ["`id`, `job`", "The card's id, and the job's"],
  ["`variant`, `version`, `price`, `repeat`, `round`", "Which job it is, where the run has several of them"],
  ["`row`", "The card's row in `--population`, as a spreadsheet numbers it"],
  ["`status`", "`valid`, `invalid`, `failed` or `missing`"],
  [
    "Each field of the card and of the answer",
    "Its value; shares are out of 100. A name that both have is written `card.NAME` and `answer.NAME`",
  ],
  ["`NAME.OPTION`", "The share of one option"],
  ["`follow-up-1` and so on", "The answer to a follow-up"],
  ["`NAME_themes`", "The themes of an open answer, the main one first"],
  ["`NAME_order`", "The order in which the options were shown"],
  ["`backend`, `model`, `problem`", "Who answered, or why there is no answer"],
];

export const OTHER_FORMATS = [
  `## Tables\n\n${tableOf(["Given to", "Columns", "Notes"], TABLES)}`,
  `## How values are read\n\n${tableOf(["Written", "Read as"], READING)}`,
  `## Values of flags\n\n${tableOf(["Example", "Means"], FLAG_VALUES)}`,
  `## Exported answers\n\n${tableOf(["Column", "Holds"], EXPORT_COLUMNS)}`,
];
