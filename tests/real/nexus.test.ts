import path from "node:path";
import { expect, test } from "vitest";
import { equip, FANOUT, nodeCheck, pages } from "../nexus/support.ts";
import { agentProject } from "./support/agent-project.ts";

const WRITE = {
  claude: (file_path, text) => ({ tool: "Write", input: { file_path, content: `${text}\n` } }),
  opencode2: (file, text) => ({ tool: "write", input: { path: file, content: `${text}\n` } }),
  codex(file, text) {
    const cmd = `/bin/mkdir -p ${path.dirname(file)}; echo ${text} > ${file}`;
    return { tool: "exec", input: `text(await tools.exec_command(${JSON.stringify({ cmd, login: false })}))` };
  },
};

const CHECK = `const text = require("fs").readFileSync(process.argv[2] + "/page.html", "utf8");
if (text.includes("draft")) { console.log("STILL-A-DRAFT"); process.exit(1); }`;

test.each([
  ["claude", "claude"],
  ["codex", "codex"],
  ["opencode2", "opencode"],
])("%s writes three pages: one passes, one is fixed on a retry, and one leaves its scope", async (program, backend) => {
  const project = equip(
    await agentProject(
      { ...pages({ checks: [nodeCheck("check.cjs", "{{card.scope}}")] }), "check.cjs": CHECK },
      program,
    ),
  );
  project.commit();
  const write = WRITE[program];
  project.mock.play = ({ text, step }) => {
    const id = /Task (\w+):/.exec(text)[1];
    const calls = {
      about: [write("site/about/page.html", "about"), write("site/pricing/stray.html", "stray")],
      pricing: [write("site/pricing/page.html", text.includes("STILL-A-DRAFT") ? "final" : "draft")],
      contact: [write("site/contact/page.html", "contact"), write(project.at("site/direct.html"), "direct")],
    };
    return calls[id][step] ?? { answer: { done: true, words: 1 } };
  };
  await project.moot("init", FANOUT);
  const ran = await project.nexus("run", "--backend", backend, "--approved", "--json");
  expect(ran.json().tasks, ran.all).toMatchObject([
    { status: "rejected", attempts: 2, findings: [{ paths: ["site/pricing/stray.html"] }] },
    { status: "accepted", attempts: 2 },
    { status: "accepted", attempts: 1 },
  ]);
  expect(project.git("status", "-s", "-uall")).toBe("?? site/contact/page.html\n?? site/pricing/page.html\n");
  expect(project.read("site/pricing/page.html")).toBe("final\n");
  expect((await project.moot("tally", "latest", "--json")).json().tally.units.valid).toBe(2);
});
