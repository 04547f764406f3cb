import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { compare, init, newStudy, run, show, tally } from "../../src/index.ts";
import { loadDocument } from "../../src/store/documents.ts";
import { base64, exif, exifSegment, jpeg, jpegSegment, png, pngChunk } from "../support/pictures.ts";
import { scratchProject } from "../support/project.ts";
import { definition, panelInput, panelProject, scripted } from "../support/study.ts";

const load = (bytes) => loadDocument(scratchProject({ shot: bytes }).context, "shot");
const noise = (side) => png({ width: side, height: side, pixels: randomBytes });
const shown = (file) => ({ ...panelInput(2), context: [`pitch=${file}`] });
const seeing = () => scripted(undefined, { pictures: true });

test("a JPEG loses its Exif, comments and what follows its end, and keeps its pixels and colours", async () => {
  const profile = jpegSegment(0xe2, "ICC_PROFILE\0\x01\x01");
  const thumbnail = jpegSegment(0xe0, Buffer.concat([Buffer.from("JFXX\0\x10"), jpeg()]));
  const photo = jpeg(exifSegment(1, "52.52N 13.40E"), profile, jpegSegment(0xfe, "Draft B"), thumbnail);
  const { picture } = await load(Buffer.concat([photo, Buffer.from("ftypmp42")]));
  expect(picture).toMatchObject({ mediaType: "image/jpeg", width: 24, height: 16, data: base64(jpeg(profile)) });
});

test("a PNG loses its text, Exif and what follows its end, and keeps its transparency", async () => {
  const clear = pngChunk("tRNS", Buffer.alloc(2));
  const chunks = [pngChunk("tEXt", "Title\0Draft B"), clear, pngChunk("eXIf", exif(1, "52.52N"))];
  const { picture } = await load(Buffer.concat([png({ chunks }), Buffer.from("the uncropped rest")]));
  expect(picture).toMatchObject({ mediaType: "image/png", width: 40, data: base64(png({ chunks: [clear] })) });
});

test.each([
  ["a PNG cut short", () => png().subarray(0, -20), "damaged"],
  ["a PNG with a changed byte", () => png().fill(7, 45, 46), "damaged"],
  ["a PNG whose pixels do not unpack", () => png({ chunks: [pngChunk("IDAT", "junk")] }), "damaged"],
  ["a JPEG cut short", () => jpeg().subarray(0, -3), "damaged"],
  ["a PNG without pixels", () => png({ width: 0 }), "damaged"],
  ["an animation", () => png({ chunks: [pngChunk("acTL", Buffer.alloc(8))] }), "animated"],
  ["an arithmetic-coded JPEG", () => Buffer.from(jpeg().toString("hex").replace("ffc2", "ffca"), "hex"), "arithmetic"],
  ["a WebP", () => Buffer.from("RIFF\x1a\0\0\0WEBPVP8L\x0d\0\0\0"), "WEBP. Save it as PNG or JPEG"],
  ["a JPEG on its side", () => jpeg(exifSegment(6)), "-auto-orient"],
  ["a PNG on its side", () => png({ chunks: [pngChunk("eXIf", exif(8))] }), "-auto-orient"],
  ["a long screenshot", () => png({ height: 8001 }), "40 by 8001 pixels"],
  ["a heavy picture", () => noise(2750), "7.5 MB"],
])("%s is refused", async (_, make, words) => {
  await expect(load(make())).rejects.toMatchObject({ code: "invalid-input", message: expect.stringContaining(words) });
});

test("pictures that do not fit in one call are refused together", async () => {
  const names = Array.from({ length: 21 }, (_, i) => `${i}.png`);
  const { context, write } = scratchProject(Object.fromEntries(names.map((name, shade) => [name, png({ shade })])));
  const council = (doc) => init({ topic: "Which?", preset: "product-triad", doc }, context);
  await expect(council(names)).rejects.toThrow("21 pictures");
  for (const name of names.slice(0, 3)) write(name, noise(2200));
  expect((await council(names.slice(0, 2))).status).toBe("created");
  await expect(council(names.slice(0, 3))).rejects.toThrow("14 MB");
});

test("a fan-out takes no picture", async () => {
  const fanout = { ...definition, kind: "fanout", units: { source: "input" }, tally: {} };
  const { context } = panelProject({
    "panel.json": fanout,
    "brief.md": "{{context.pitch}}",
    "u.json": [{ id: "a", scope: "a" }],
    "a.png": png(),
  });
  const input = { definition: "panel.json", units: "u.json", context: ["pitch=a.png"] };
  await expect(init(input, context)).rejects.toThrow("must be text");
  await expect(newStudy({ kind: "fanout", task: "a.png" }, context)).rejects.toThrow("must be text");
});

test("a picture is stored once, named by show, and guarded by its hash", async () => {
  const { context, dir } = panelProject({ "a.png": png(), "copy.png": png() });
  const input = { ...panelInput(2), context: [], variant: ["pitch=a.png", "pitch=copy.png"] };
  const { run: id } = await run(input, { ...context, backend: seeing() });
  const folder = path.join(dir, ".moot/runs", id);
  const files = fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
  const contents = files.filter((file) => fs.statSync(file).isFile()).map((file) => fs.readFileSync(file));
  expect(contents.filter((bytes) => bytes.equals(png()) || bytes.includes(base64(png())))).toHaveLength(1);
  const result = await show({ run: id, unit: "S001" }, context);
  const [{ file, width }] = result.jobs[0].pictures;
  expect([fs.readFileSync(file), width]).toEqual([png(), 40]);
  expect(JSON.stringify(result)).not.toContain(base64(png()));
  fs.writeFileSync(file, png({ shade: 9 }));
  await expect(tally({ run: id }, context)).rejects.toMatchObject({ code: "damaged" });
});

test("only the same picture is reused, or called the same by compare", async () => {
  const renamed = png({ chunks: [pngChunk("tEXt", "Title\0New")] });
  const { context } = panelProject({ "a.png": png(), "renamed.png": renamed, "b.png": png({ shade: 9 }) });
  const first = await run(shown("a.png"), { ...context, backend: seeing() });
  const again = async (file) => {
    const backend = seeing();
    const second = await run({ ...shown(file), reuse: first.run }, { ...context, backend });
    const { warnings } = await compare({ a: first.run, b: second.run }, context);
    return [backend.calls.length, warnings.length];
  };
  expect([await again("renamed.png"), await again("b.png")]).toEqual([
    [0, 1],
    [2, 0],
  ]);
});

test("a host's brief names the frozen file, and nothing in it tells which variant that is", async () => {
  const { context, json } = panelProject({ "old.png": png(), "new.jpg": jpeg() });
  await init({ ...panelInput(1), context: [], variant: ["pitch=old.png", "pitch=new.jpg"] }, context);
  const texts = (await json("briefs", "latest")).briefs.map(({ brief }) => fs.readFileSync(brief, "utf8"));
  const files = texts.map((text) => /Picture 1: (.+)/.exec(text)[1]);
  expect(files.map((file) => fs.readFileSync(file))).toEqual([png(), jpeg()]);
  expect(texts.join()).not.toMatch(/old\.|new\.|pitch\.\d/);
});
