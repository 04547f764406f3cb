import fs from "node:fs";
import path from "node:path";
import { deflateSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { init } from "../../src/operations/init.ts";
import { newStudy } from "../../src/operations/new.ts";
import { MIB } from "../../src/spec/source.ts";
import { loadDocument } from "../../src/store/documents.ts";
import { gitIn, repository, scratchProject } from "../support/project.ts";
import { panel, panelProject } from "../support/study.ts";

const saved = (name) => fs.readFileSync(path.join(repository, "tests/fixtures/documents", name));
const load = (name, bytes = saved(name)) => loadDocument(scratchProject({ [name]: bytes }).context, name);
const textOf = async (name, bytes) => (await load(name, bytes)).text;

function edited(name, part, edit) {
  const files = unzipSync(saved(name));
  return Buffer.from(zipSync({ ...files, [part]: Buffer.from(edit(Buffer.from(files[part]).toString())) }));
}

/** A PDF with a page for each list of drawing commands. */
function pdfOf(pages, font = "/Subtype/Type1/BaseFont/Helvetica", annotations = "") {
  const kids = pages.map((_, i) => `${3 + 2 * i} 0 R`).join(" ");
  const objects = pages.flatMap((commands, i) => {
    const packed = deflateSync(commands).toString("latin1");
    return [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F<<${font}>>>>>>/Annots[${annotations}]/Contents ${4 + 2 * i} 0 R>>`,
      `<</Filter/FlateDecode/Length ${packed.length}>>\nstream\n${packed}\nendstream`,
    ];
  });
  const all = ["<</Type/Catalog/Pages 2 0 R>>", `<</Type/Pages/Kids[${kids}]/Count ${pages.length}>>`, ...objects];
  const body = all.map((object, i) => `${i + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`, "latin1");
}
const words = (text, y = 400) => `BT /F 10 Tf 100 ${y} Td (${text}) Tj ET\n`;
const image = (side) => `q ${side} 0 0 ${side} 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID abcd EI Q\n`;

describe("a Word document", () => {
  test("keeps its headings, list numbers, tables, notes, boxes and margins", async () => {
    const { text, note } = await load("offer.docx");
    expect(text.split("\n\n")).toEqual([
      "[Page header: Draft offer]",
      "# Soup & bread",
      "Was ~~12 €~~, now 9[^1] a week.",
      "It is fine café food.",
      "1. Choose\n  a) Leek\n  b) Lentil",
      "Then, on the day:",
      "2. Collect",
      "| Plan | Bread | Price |\n| Small |  | 9 |\n| Large | Rye | 9 |",
      expect.stringMatching(/^The left column/),
      expect.stringMatching(/^The right column/),
      "Cancel at any time",
      "[^1]: For the first month.",
      "[Page footer: Prices include tax]\n",
    ]);
    expect(note).toContain("without hidden text, tracked deletions or comments");
  });

  test("is known by its content, whatever its name", async () => {
    expect(await textOf("offer.md", saved("offer.docx"))).toBe(await textOf("offer.docx"));
  });
});

describe("a presentation", () => {
  test("is read by the places of its shapes, with its tables and the numbers of its charts", async () => {
    const { text, note } = await load("deck.pptx");
    expect(text.split("\n\n")).toEqual([
      "[Slide 1]\nTwo plans",
      "Small\nTwo bowls\nNo bread",
      "Large\nFour bowls\nWith bread",
      "[Slide 3]\n| Plan | Price |\n| Small | 9 € |",
      "[Chart: Bowls sold]\n|  | May | June |\n| Leek | 40 | 55 |\n",
    ]);
    expect(note).toContain("without speaker notes or hidden slides");
  });

  test("follows the order of the show, not that of its files", async () => {
    const reversed = (xml) => xml.replace(/(<p:sldId [^>]*>)+/, (all) => all.split(/(?=<)/).reverse().join(""));
    const text = await textOf("deck.pptx", edited("deck.pptx", "ppt/presentation.xml", reversed));
    expect(text).toMatch(/^\[Slide 1]\n\| Plan.*\[Slide 3]\nTwo plans/s);
  });
});

describe("a PDF", () => {
  test("is read column by column, and its cells stay under their headers", async () => {
    const text = await textOf("offer.pdf");
    expect(text).toContain("now 9^1 a week");
    expect(text.replace(/\s+/g, " ")).toContain("from what the market has left over. The right column tells how it");
    const lineWith = (word) => text.split("\n").find((line) => line.startsWith(word));
    expect(lineWith("Small").indexOf("9")).toBe(lineWith("Plan").indexOf("Price"));
  });

  test("is read as it is laid out, not as it was drawn", async () => {
    expect(await textOf("deck.pdf")).toMatch(/Two plans\s+Small +Large\s+Two bowls\s+No bread\s+Four bowls/);
  });

  test("with tags has exact tables", async () => {
    expect(await textOf("page.pdf")).toContain("| Plan | Bread | Price |\n| Small |  | 9 |\n| Large | Rye | 14 |");
  });

  test("gives what was typed into its form", async () => {
    const field = "<</Subtype/Widget/FT/Tx/T(dish)/V(Leek soup)/Rect[140 395 240 411]>>";
    expect(await textOf("a.pdf", pdfOf([words("Dish:") + words("Thanks", 300)], undefined, field))).toMatch(
      /Dish: +Leek soup\s+Thanks/,
    );
  });

  test("may have blank pages, logos and words on a picture", async () => {
    const text = await textOf("a.pdf", pdfOf(["", image(50), image(600) + words("Soup")]));
    expect(text).toMatch(/\[Page 3]\nSoup/);
  });
});

describe("a web page", () => {
  const PAGE = [
    "# Soup & bread",
    "Hot café food in ten minutes.",
    "~~12 €~~ 9^1",
    "3. Choose\n  - Leek\n  - Lentil\n4. Collect",
    "| Plan | Bread | Price |\n| Small | | 9 |\n| Large | Rye | 14 |",
    "[Your email] [Order now]",
    "Rated 5 stars",
  ].join("\n\n");

  test("is read as a laptop shows it", async () => expect(await textOf("page.html")).toBe(`${PAGE}\n`));

  test("saved as a single file has what its scripts wrote", async () => {
    expect(await textOf("page.mhtml")).toBe(`${PAGE}\n\nThree left today\n`);
  });

  test.each([
    [Buffer.from('<meta charset="windows-1252"><p>5 \x80', "latin1"), "5 €"],
    ["<html><head><title>Tab</title><body>Soup", "Soup"],
    ["<style>#a{display:block}.b{display:none}</style><p id=a class=b>Soup<p class=b>Salt", "Soup"],
    ["<style>@media print{p{display:none}}</style><p>Soup<p style='display: none'>Salt", "Soup"],
    [
      String.raw`<style>i .b,.w-1\.5,p:not(.b),[title=".b"]{display:none}</style><p class=b>Soup<b class=w-1.5>Salt</b><i><b class="a b">Oil</b></i><p>Fat`,
      "Soup",
    ],
    [
      "<style>div .a>b,.a+p,.größe,.c:not(.x) i:not(.y){display:none}</style><div><p class=a>Soup<b>Salt</b><p>Oil<p class='c'><i>Fat</i><u class=größe>Tea</u></div>",
      "Soup",
    ],
    ["<p>Soup<iframe srcdoc='<p>Bread<p hidden>Salt'></iframe>", "Soup\n\nBread"],
    ["<table role=presentation><tr><td>Soup<td>Bread</table>", "Soup\nBread"],
    ["<table><tr><td rowspan=2>A<td>B|C<tr><td>D</table>", "| A | B\\|C |\n| A | D |"],
    ["<pre>a\n  b</pre><img alt='A bowl'>", "a\n  b\n\n[Picture: A bowl]"],
  ])("%s", async (html, text) => expect(await textOf("a.htm", html)).toBe(`${text}\n`));

  test("stays source code in a review, and under another name", async () => {
    const project = scratchProject({ "a.js": "1\n", "page.html": saved("page.html"), "page.txt": saved("page.html") });
    const git = gitIn(project);
    for (const command of ["init -q", "add .", "commit -qm Start"]) git(...command.split(" "));
    project.write("a.js", "2\n");
    git("commit", "-qam", "Change");
    const isSource = async (input) => {
      const { run } = await init({ topic: "Go?", preset: "product-triad", ...input }, project.context);
      const [file] = fs
        .readdirSync(path.join(project.dir, ".moot/runs", run, "context"))
        .filter((name) => /doc/.test(name));
      return project.readRun(run, `context/${file}`).includes("<h1>");
    };
    expect(await isSource({ doc: ["page.html"] })).toBe(false);
    expect(await isSource({ doc: ["page.txt"] })).toBe(true);
    expect(await isSource({ doc: ["page.html"], diff: "HEAD~1" })).toBe(true);
  });
});

const half = (name) => saved(name).subarray(0, saved(name).length / 2);
const scratched = (bytes) => bytes.fill("x", bytes.indexOf("stream\n") + 12, bytes.indexOf("stream\n") + 20);
const ASIAN_FONT =
  "/Subtype/Type0/BaseFont/A/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Subtype/CIDFontType0/BaseFont/A/FontDescriptor<</FontName/A>>>>]";

test.each([
  ["scan.pdf", () => pdfOf([image(600)]), /holds no text.*OCR/],
  [
    "mixed.pdf",
    () => pdfOf([words("Soup"), image(600), image(600) + words("3", 20), words("End")]),
    /pages 2-3\. .*OCR/,
  ],
  ["font.pdf", () => pdfOf([words("Soup")], ASIAN_FONT), /font on page 1/],
  ["locked.pdf", () => saved("locked.pdf"), /password/],
  ["cut.pdf", () => half("offer.pdf"), /damaged/],
  ["scratched.pdf", () => scratched(pdfOf([words("Soup"), words("Bread")])), /damaged/],
  ["login.pdf", () => "<html>Please sign in", /not what its name says/],
  ["large.pdf", () => pdfOf([Buffer.alloc(129 * MIB, " ")]), /more than 128 MiB/],
  ["long.pdf", () => pdfOf(Array(1001).fill(words("Soup"))), /limit is 1000/],
  ["old.doc", () => saved("offer.doc"), /old format.*\.docx/],
  ["locked.docx", () => Buffer.concat([saved("offer.doc"), Buffer.from("EncryptedPackage", "utf16le")]), /password/],
  ["cut.docx", () => half("offer.docx"), /damaged/],
  ["cut.pptx", () => half("deck.pptx"), /damaged/],
  ["broken.docx", () => edited("offer.docx", "word/document.xml", (xml) => xml.slice(0, -300)), /damaged/],
  ["large.docx", () => edited("offer.docx", "word/document.xml", (xml) => xml.padEnd(33 * MIB)), /more than 32 MiB/],
  ["cut.mhtml", () => half("page.mhtml"), /damaged/],
  ["long.html", () => "<p>Soup".repeat(200_001), /more than 200000 HTML elements/],
  ["framed.html", () => `<iframe srcdoc="${"&lt;p>a".repeat(200_000)}"></iframe>`, /more than 200000 HTML elements/],
  ["app.html", () => "<div id=app></div><script>draw()</script>", /no text.*\.mhtml/],
])("%s is refused with its cause", async (name, bytes, message) => {
  await expect(load(name, bytes())).rejects.toMatchObject({
    code: "invalid-input",
    message: expect.stringMatching(message),
  });
});

test.each(["offer.pdf", "offer.docx", "deck.pptx", "page.html", "page.mhtml"])(
  "the built command freezes the text of %s, and says so",
  async (name) => {
    const { json, readRun } = panelProject({ [name]: saved(name) });
    const { run, notes } = await json("init", panel(1).with(5, `pitch=${name}`));
    expect(readRun(run, "context/pitch.md")).toBe(await textOf(name));
    expect(notes).toContainEqual(expect.stringContaining(`${name} is read as`));
    const council = await json("init", 1, "Go?", "--preset", "product-triad", "--doc", name);
    expect(council.notes).toContainEqual(expect.stringContaining(`${name} is read as`));
  },
);

test("a new study may start from a document, named or piped", async () => {
  const { context, read } = scratchProject({ "offer.docx": saved("offer.docx") });
  expect((await newStudy({ pitch: "offer.docx" }, context)).next).toContain("pitch=offer.docx");
  const { name } = await newStudy({ pitch: "-" }, { ...context, stdin: saved("deck.pptx") });
  expect(read(`${name}/pitch.md`)).toBe(await textOf("deck.pptx"));
});

test("the doctor reads a config's documents as a council would", async () => {
  const config = { docs: ["offer.pdf", "locked.pdf"] };
  const files = { "offer.pdf": saved("offer.pdf"), "locked.pdf": saved("locked.pdf"), ".moot/config.yml": config };
  const { checks } = await scratchProject(files).json("doctor");
  const details = checks.filter(({ area }) => area === "config").map(({ detail }) => detail);
  expect(details).toEqual([expect.stringContaining("locked.pdf is locked")]);
});
