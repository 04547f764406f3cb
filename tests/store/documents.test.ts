import { expect, test } from "vitest";
import { parseAnswerFile } from "../../src/engine/reply.ts";
import { init } from "../../src/operations/init.ts";
import { newStudy } from "../../src/operations/new.ts";
import { panel, panelInput, panelProject } from "../support/study.ts";

const TEXT = "Soupe à 5 €, c’est tout";
const WINDOWS = Buffer.from("Soupe \xe0 5 \x80, c\x92est tout", "latin1");
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

async function pitchOf(bytes, encoding) {
  const { context, readRun } = panelProject({ "pitch.md": bytes });
  return readRun((await init({ ...panelInput(1), encoding }, context)).run, "context/pitch.md");
}

test.each([
  ["UTF-16 with its mark", utf16(TEXT), undefined, TEXT],
  ["big-endian UTF-16, whatever is named", utf16(TEXT).swap16(), "gbk", TEXT],
  ["UTF-16 that is named", Buffer.from("Soup", "utf16le"), "utf-16le", "Soup"],
  ["a Windows code page that is named", WINDOWS, "windows-1252", TEXT],
  ["Shift JIS that is named", Buffer.from("93fa967b", "hex"), "shift_jis", "日本"],
  ["UTF-8 beside files in another encoding", Buffer.from(TEXT), "windows-1252", TEXT],
])("%s is read", async (_, bytes, encoding, text) => expect(await pitchOf(bytes, encoding)).toBe(text));

test.each([
  [WINDOWS, undefined, "--encoding"],
  [Buffer.from("BMW \xe0 vendre", "latin1"), undefined, "--encoding"],
  [Buffer.from("93fa96", "hex"), "shift_jis", "neither UTF-8 nor shift_jis"],
  [Buffer.from("Soup\nof \0 the day"), undefined, "pitch.md:2 holds a NUL"],
  [WINDOWS, "ansi", "must name an encoding"],
])("no encoding is guessed (%#)", async (bytes, encoding, advice) => {
  await expect(pitchOf(bytes, encoding)).rejects.toThrow(advice);
});

test("every command that reads a named file takes its encoding, and passes it on", async () => {
  const windows = (text) => Buffer.from(text, "latin1");
  const questions = [{ id: "who", ask: "Où?", kind: "text" }];
  const intake = { schema_version: 1, id: "a", title: "A", sections: [{ id: "b", title: "B", questions }] };
  const { moot, json, read } = panelProject({
    "pitch.md": WINDOWS,
    "brief.md": windows("Voilà {{context.pitch}}"),
    "reply.txt": windows('{"id": "S001", "buys": true, "reason": "Très bon"}'),
    "real.csv": windows("nom,buys\nZoé,yes\nLéa,no\nNoé,no\nÈve,no"),
    "intake.json": windows(JSON.stringify(intake)),
  });
  const named = (...args) => json(...args, "--encoding", "windows-1252");
  await named("init", panel(1));
  expect(read((await named("save", "latest", "S001", "--input", "reply.txt")).path)).toContain("Très bon");
  expect((await moot("tally", "latest")).out).toMatch(/Reproduce: .*--encoding windows-1252/s);
  expect((await named("calibrate", "latest", "--real", "real.csv")).calibration.real).toBe(4);
  expect((await named("init", 1, "Go?", "--preset", "product-triad", "--doc", "pitch.md")).status).toBe("created");
  for (const command of [
    ["new", "jury", "--pitch", "pitch.md"],
    ["intake", "check", "intake.json"],
    ["intake", "record", "--intake", "intake.json", "--answers", "a.json", "--set", "who=x"],
  ])
    expect((await named(command)).next).toContain("--encoding windows-1252");
});

test.each([
  ["offer.md", "%PDF-1.7\n1 0 obj\n<< /Type /Catalog >>\nendobj\n", "is damaged"],
  ["offer.txt", "{\\rtf1\\ansi Soup}", "an RTF document"],
  ["offer.gdoc", '{"doc_id": "x"}', "link to an online document"],
  ["offer.md", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "git lfs pull"],
  ["offer.jpg", Buffer.from("ffd8ffe000104a46494600010100", "hex"), "a damaged picture"],
])("%s is refused by its type wherever a text is expected (%#)", async (file, content, type) => {
  const { context, exists } = panelProject({ [file]: content });
  for (const input of [
    { ...panelInput(1), context: [`pitch=${file}`], encoding: "windows-1252" },
    { ...panelInput(1), context: [], variant: ["pitch=pitch.md", `pitch=${file}`] },
    { topic: "Go?", preset: "product-triad", doc: [file] },
  ])
    await expect(init(input, context)).rejects.toThrow(type);
  await expect(newStudy({ pitch: file }, context)).rejects.toThrow(type);
  expect([exists(".moot"), exists("panel")]).toEqual([false, false]);
});

test.each(["GIFT cards for soup", "BMW owners love soup", "%50 off", "solid soup", '<?xml version="1.0"?><soup/>'])(
  "a text that starts like some format is a text: %s",
  async (text) => expect(await pitchOf(Buffer.from(text))).toBe(text),
);

test("an answer file counts in UTF-16 and in a fence", async () => {
  const { moot, answer } = panelProject();
  const { run } = (await moot("init", panel(5), "--json")).json();
  const json = (id) => JSON.stringify({ id, buys: true, reason: "A ``` sign." });
  answer(run, "S001", utf16(json("S001")));
  answer(run, "S002", `\`\`\`JSON\r\n${json("S002")}\r\n\`\`\`\r\n`);
  answer(run, "S003", utf16(`\n~~~~\n${json("S003")}\n~~~~`));
  answer(run, "S004", `\`\`\`${json("S004")}\`\`\``);
  answer(run, "S005", `\`\`\`\n${json("S005")}\n\`\`\`\n\`\`\`\n${json("S005")}\n\`\`\``);
  const { units } = (await moot("tally", run, "--json")).json().tally;
  expect(units.valid).toBe(4);
});

test.each([
  ["値段が高すぎるので、今は買いません。", true],
  ["价格太高了，我现在不会买。", true],
  ["가격이 너무 비싸서 지금은 사지 않겠습니다.", true],
  ["高い。", false],
  ["Слишком дорого.", false],
])("a minimum length asks for a sentence in any script: %s", (reason, counts) => {
  const form = { required: ["reason"], fields: { reason: { type: "string", min: 30, max: 40 } } };
  expect(Boolean(parseAnswerFile(form, JSON.stringify({ id: "A", reason }), "A").answer)).toBe(counts);
});
