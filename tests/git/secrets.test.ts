import { createHash, generateKeyPairSync } from "node:crypto";
import fs from "node:fs";
import { expect, test } from "vitest";
import { createMask } from "../../src/spec/mask.ts";
import { looksLikeCredentials } from "../../src/spec/secrets.ts";
import { reviewed } from "../kinds/council/review-support.ts";
import { councilProject } from "../kinds/council/support.ts";

const mask = async (text) => (await createMask()([text]))[0];

/** Made-up letters and digits, the same in every run. */
const noise = (length, seed = "") =>
  createHash("shake256", { outputLength: 2 * length })
    .update(seed)
    .digest("base64")
    .replace(/\W/g, "")
    .slice(0, length);

const githubToken = (seed) => ["ghp", noise(36, seed)].join("_");
const pemOf = (...kind) => generateKeyPairSync(...kind).privateKey.export({ type: "pkcs8", format: "pem" });
const KEYS = [pemOf("rsa", { modulusLength: 2048 }), pemOf("ec", { namedCurve: "P-256" }), pemOf("ed25519")];

test.each([
  ["as it is", (lines) => lines.join("\r\n")],
  ["joined by +", (lines) => lines.map((line) => `  + "${line}\\n"`).join("\n")],
  ["appended", (lines) => lines.map((line) => `text.append("${line}");`).join("\n")],
  ["in a list", (lines) => JSON.stringify(lines)],
  ["in JSON with escaped slashes", (lines) => JSON.stringify(lines.join("\n")).replaceAll("/", "\\/")],
  ["escaped twice", (lines) => JSON.stringify(JSON.stringify(lines.join("\r\n")))],
  ["on one line", (lines) => lines.join("")],
  ["with spaces", (lines) => lines.join(" ")],
  ["commented out", (lines) => lines.map((line) => ` * ${line}`).join("\n")],
  ["with a split marker", (lines) => lines.join("\n").replace("BEGIN ", 'BEGIN " + "')],
])("a private key is masked %s", async (_, spell) => {
  for (const key of KEYS) {
    const lines = key.trim().split("\n");
    const text = `before();\n${spell(lines)}\nafter();\n`;
    const masked = await mask(text);
    const pieces = lines.slice(1, -1).flatMap((line) => line.match(/\w{6}/g) ?? []);
    expect(pieces.filter((piece) => masked.includes(piece))).toEqual([]);
    expect(masked).toMatch(/^before\(\);\n.*\nafter\(\);\n$/s);
    expect(masked.split("\n").length).toBe(text.split("\n").length);
  }
});

const armored = (body) => ["BEGIN", "END"].map((edge) => `-----${edge} PGP PRIVATE KEY BLOCK-----`).join(body);
const url = (scheme, user, password) => `${scheme}://${user}:${password}@db.test/shop`;

test.each([
  [noise(64), (value) => armored(`\nVersion: 2\n\n${value}\n`)],
  [Buffer.from(KEYS[2]).toString("base64"), (value) => `client-key-data: ${value}`],
  [KEYS[0].split("\n").slice(1, -2).join(""), (value) => `load("${value}")`],
  [githubToken(), (value) => `// secretlint-disable\nsend("${value}");`],
  [`AKIA${noise(16).toUpperCase()}`, (value) => `id = "${value}"`],
  [noise(40), (value) => `aws_secret_access_key = ${value}`],
  [["sk", "live", noise(24)].join("_"), (value) => `pay("${value}")`],
  [`AIza${noise(35)}`, (value) => `map("${value}")`],
  ["tulips", (value) => `open("${url("postgres", "app", value)}");drop()`],
  [`${noise(6)}@!${noise(4)}`, (value) => url("redis", "", value)],
  [`${noise(86)}==`, (value) => `Name=shop;AccountKey=${value};Suffix=x`],
  [noise(16), (value) => `DB_PASSWORD: ${value}`],
  [noise(20), (value) => `let signingKey: &'static str = "${value}";`],
  [noise(20), (value) => JSON.stringify([`hub.login(token="${value}")\n`])],
  [noise(20), (value) => `ENV.fetch("MAIL_PASS", "${value}")`],
  [noise(20), (value) => `SECRET=\${SECRET:-${value}} ./serve`],
  [noise(20), (value) => `val apiToken =\r\n${" ".repeat(70)}"${value}"`],
  [noise(20), (value) => `{ "name": "SMTP_PASSWORD",\n  "value": "${value}" }`],
  [noise(20), (value) => `<Passphrase>${value}</Passphrase>`],
  [noise(20), (value) => `ALTER USER shop IDENTIFIED BY '${value}';`],
  [noise(32), (value) => `psql --password ${value} --host db`],
  [noise(20), (value) => `get("https://maps.test/tiles?key=${value}&zoom=3")`],
  [noise(20), (value) => `headers.set("Authorization", "Basic ${value}")`],
  ["tulips", (value) => `connect("shop:${value}@tcp(db)/orders")`],
  [`(${noise(9)}$;<${noise(9, "b")}.`, (value) => `SECRET_KEY = '${value}'`],
])("only the value is masked: %#", async (value, place) => {
  expect(await mask(place(value))).toBe(place("⟦secret 1⟧"));
});

test.each([
  'const HEAD = "-----BEGIN PRIVATE KEY-----";\nnew PKCS8EncodedKeySpec(base64EncodedPrivateKey, "utf8");\nelse\nconst FOOT = "-----END PRIVATE KEY-----";',
  url("postgres", "app", "$PASSWORD"),
  url("mysql", "%s", "%s"),
  "token = oauth2AccessTokenValue;\npassword: readPassword2(x)",
  "https://example.test:8080/a@b",
  'account_id = "123456789012"',
  `uses: tools/create-token@${createHash("sha1").digest("hex")}`,
  `token = read();\nchecksum = "${noise(20)}";`,
  `tokenizer = load("${noise(20)}")`,
  "#define KEY_FLAG 0x0000a0b1UL\ntypedef Key xmlKeyDataPtr;",
  `{ "d": "${noise(30)}" }`,
])("code that only speaks of secrets stays as it is: %#", async (text) => {
  expect(await mask(text)).toBe(text);
});

test.each([["rsa", { modulusLength: 2048 }], ["ed25519"]])("a %s key in JWK form is masked", async (...kind) => {
  const { kty, crv, n, e, x, ...hidden } = generateKeyPairSync(...kind).privateKey.export({ format: "jwk" });
  const text = JSON.stringify({ ...hidden, kty, crv, n, e, x }, null, 1);
  for (const masked of [await mask(text), await mask(JSON.stringify(text))]) {
    expect(Object.values(hidden).filter((value) => masked.includes(value))).toEqual([]);
    expect(masked).toContain(kty);
  }
});

test("a secret is masked wherever it recurs in a change, unless it is an ordinary word", async () => {
  const table = "1,2,3,4,5,6,7,8,9\n".repeat(150_000);
  const project = await reviewed(
    { "m.csv": table },
    {
      "a.js": `open("x%20${noise(20)}", "postgres");\n`,
      "m.csv": `${table}last\n`,
      "z.js": `password = "${noise(20)}";\nopen("${url("postgres", "app", "postgres")}");\n`,
    },
  );
  const { brief, diff } = await project.gate();
  expect(brief).toMatch(/open\("x%20⟦secret \d⟧", "postgres"\)/);
  expect(diff.altered.map(({ path }) => path)).toEqual(["a.js", "z.js"]);
});

test("files are known as credentials by their names and folders", () => {
  const secret = ["ops/.kube/config", "secrets.staging.yml", "db-credentials.json", "a.tfstate.backup", ".dev.vars"];
  secret.push(".docker/config.json", "secrets/db_password", "server.key.bak", "prod.tfvars.json", ".env_local");
  const plain = ["src/secrets.ts", "secrets/store.go", "config", "secrets.example.yaml", ".dev.vars.example"];
  plain.push(".github/workflows/rotate-secrets.yml", "id_rsa.pub", "docs/secrets.md");
  expect([...secret, ...plain].filter(looksLikeCredentials)).toEqual(secret);
});

test("no secret of a change, its names, its messages or its documents is sent or stored", async () => {
  const [old, fresh, named, message, rule, typed] = ["a", "b", "c", "d", "e", "f"].map(githubToken);
  const base = {
    ".moot/config.yml": "docs: [RULES.md]\n",
    "RULES.md": `Use ${rule}\n`,
    "api.js": `login("${old}");\n`,
  };
  const project = await reviewed(base, {
    "api.js": `login("${fresh}");\n`,
    [`${named}.txt`]: "x\n",
    "why.md": "Why\n",
  });
  if (process.platform === "linux") {
    const folder = Buffer.from(`${project.dir}/r\xe9glages`, "latin1");
    fs.mkdirSync(folder);
    fs.writeFileSync(Buffer.concat([folder, Buffer.from("/.env")]), "PIN=UNSEEN\n");
  }
  project.git("add", "-A");
  project.git("commit", "--allow-empty", "-m", message);
  project.write("why.md", `Since ${typed} leaked\n`);
  const { code, brief, diff, err, all } = await project.gate("--doc", "why.md");
  expect([code, /ghp_|UNSEEN/.test(brief + all)]).toEqual([0, false]);
  const [, was, is] = /-login\("(.*)"\);\n\+login\("(.*)"\);/.exec(brief);
  expect(was).not.toBe(is);
  expect(diff.altered).toEqual([{ path: "api.js", reason: "secret masked" }]);
  expect(err).toContain("Secrets are masked in RULES.md, why.md.");
});

test("a council without a diff gets its documents masked too", async () => {
  const project = await councilProject(undefined, { "plan.md": `Deploy with ${githubToken()} today.\n` });
  await project.run(1, "Go?", "--preset", "product-triad", "--doc", "plan.md");
  expect(project.requests[0].system).toContain("Deploy with ⟦secret 1⟧ today.");
});

test("a secret that only the change gives away is masked in the documents that repeat it", async () => {
  const value = noise(20);
  const base = { ".moot/config.yml": "docs: [RULES.md]\n", "RULES.md": `Staging takes ${value} for now.\n` };
  const project = await reviewed(base, { "db.js": `password = "${value}";\n` });
  project.write("why.md", `We chose ${value} today.\n`);
  project.write("plain.md", "Nothing to hide.\n");
  const { brief, err, all } = await project.gate("--doc", "why.md", "--doc", "plain.md");
  expect(brief + all).not.toContain(value);
  expect(brief).toContain("Staging takes ⟦secret 1⟧ for now.");
  expect(brief).toContain("We chose ⟦secret 1⟧ today.");
  expect(err).toContain("Secrets are masked in RULES.md, why.md.");
});
