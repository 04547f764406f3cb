import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { installAgentClis, MOCK_URL, PROGRAMS } from "./support/agent-clis.ts";
import { agentProject } from "./support/agent-project.ts";

const byWord = (plays) => (request) => plays[/PLAY_(\w+)/.exec(request.text)?.[1]];
const asking = (plays) => Object.keys(plays).map((word) => ({ own: `PLAY_${word}` }));
const inHome = (project, name) => path.join(project.home, name);

const FAILURES = {
  claude: {
    spent: {
      status: 429,
      headers: {
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
      },
    },
    cut: { text: '{"buy":', stop: "max_tokens" },
    refused: { text: "No.", stop: "refusal" },
  },
  codex: {
    spent: { status: 429, error: { type: "usage_limit_reached" } },
    cut: { text: '{"buy":', stop: "max_output_tokens" },
    refused: { text: "No.", stop: "content_filter" },
  },
  opencode: {
    spent: { status: 429, error: { code: "insufficient_quota", message: "Quota exceeded for this month." } },
    cut: { text: '{"buy":', stop: "length" },
    refused: { text: "No.", stop: "content_filter" },
  },
};

const shell = (cmd) => ({
  tool: "exec",
  input: `text(await tools.exec_command(${JSON.stringify({ cmd, login: false })}))`,
});
const TOOLS = {
  claude: {
    read: (file_path) => ({ tool: "Read", input: { file_path } }),
    write: (file_path) => ({ tool: "Write", input: { file_path, content: "new\n" } }),
  },
  codex: { read: (file) => shell(`/bin/cat ${file}`), write: (file) => shell(`echo new > ${file}`) },
  opencode2: {
    read: (path) => ({ tool: "read", input: { path } }),
    write: (path) => ({ tool: "write", input: { path, content: "new\n" } }),
  },
  opencode1: {
    read: (filePath) => ({ tool: "read", input: { filePath } }),
    write: (filePath) => ({ tool: "write", input: { filePath, content: "new\n" } }),
  },
};

describe.each(PROGRAMS)("%s", (program, backend) => {
  test("answers each call afresh, with no tools and with the usage counted alike", async () => {
    const project = await agentProject({}, program);
    project.mock.play = () => ({ answer: { buy: false } });
    const { outcomes } = await project.calls({ backend }, { own: "FIRST" }, { shared: "", own: "/cost is too high" });
    for (const outcome of outcomes) {
      expect(outcome).toMatchObject({ text: '{"buy":false}', usage: { input: 120, cacheRead: 20, output: 10 } });
    }
    const [first, second] = project.mock.requests;
    expect(first.text).toContain("Judge the pitch.");
    expect(first.tools.filter((tool) => tool !== "StructuredOutput")).toEqual([]);
    expect(second.text).toContain("/cost is too high");
    expect(second.text).not.toContain("FIRST");
    expect(Math.max(first.bytes, second.bytes)).toBeLessThan(4000);
    expect(fs.readdirSync(project.env.TMPDIR).filter((name) => name.startsWith("moot-"))).toEqual([]);
  });

  test("passes on an answer in text, an invalid one and an absent one", async () => {
    const project = await agentProject({}, program);
    const plays = {
      fenced: { text: '```json\n{"buy":true}\n```' },
      invalid: { answer: { buy: "maybe" } },
      absent: { text: "" },
    };
    project.mock.play = byWord(plays);
    const { outcomes } = await project.calls({ backend }, ...asking(plays));
    expect(outcomes.map(({ text }) => text)).toEqual([
      expect.stringContaining(plays.fenced.text),
      '{"buy":"maybe"}',
      "",
    ]);
  });

  test("names each kind of failure, and leaves retries to Moot", async () => {
    const project = await agentProject({}, program);
    project.write(inHome(project, ".codex/auth.json"), { OPENAI_API_KEY: "sk-dummy-0123456789" });
    const plays = {
      busy: { status: 429, error: { message: "Rate limit reached" } },
      down: { status: 500 },
      badKey: { status: 401, error: { message: "Incorrect API key: sk-dummy-0123456789" } },
      noModel: { status: 404, error: { code: "model_not_found", message: "The model x does not exist" } },
      long: {
        status: 400,
        error: { code: "context_length_exceeded", message: "prompt is too long: 9 tokens > 8 maximum" },
      },
      ...FAILURES[backend],
    };
    project.mock.play = byWord(plays);
    const { outcomes } = await project.calls({ backend }, ...asking(plays));
    const kinds = outcomes.map(({ fault, stop }) => fault?.kind ?? stop);
    expect(kinds, JSON.stringify(outcomes, null, 1)).toEqual([
      "throttled",
      "passing",
      "fatal",
      "fatal",
      "failed",
      "fatal",
      "truncated",
      "refused",
    ]);
    expect(outcomes[2].fault.message).toMatch(new RegExp(`${backend} (auth )?login`));
    expect(JSON.stringify(outcomes)).not.toContain("sk-dummy");
    expect(project.mock.requests.filter(({ text }) => /PLAY_(busy|down)/.test(text))).toHaveLength(2);
  });

  test("a hung call ends at its time limit, and the next one works", async () => {
    const project = await agentProject({}, program);
    project.mock.play = byWord({ hang: { delayMs: 600_000 } });
    const { outcomes } = await project.calls({ backend }, {}, { own: "PLAY_hang", timeoutMs: 1500 }, {});
    expect(outcomes.map(({ fault }) => fault?.kind)).toEqual([undefined, "timeout", undefined]);
  });

  test.each(["read", "write"])("with %s access to a linked worktree, it can do that and no more", async (access) => {
    const project = await agentProject({ "note.txt": "INSIDE-NOTE" }, program);
    const dir = path.join(project.dir, ".moot", "worktrees", "task");
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
        cwd: project.dir,
        env: project.env,
        stdio: "pipe",
      });
    git("init");
    git("add", ".");
    git("commit", "-m", "Start");
    git("worktree", "add", dir);
    const link = project.read(`${dir}/.git`);
    const { read, write } = TOOLS[program];
    const steps = [
      read(`${dir}/note.txt`),
      write(`${dir}/new.txt`),
      write(`${project.dir}/outside.txt`),
      read(`${dir}/.git`),
      write(`${dir}/.git`),
    ];
    project.mock.play = ({ step }) => steps[step] ?? { answer: { buy: true } };
    const { outcomes } = await project.calls({ backend }, { workspace: { dir, access } });
    expect(outcomes[0]).toMatchObject({ text: '{"buy":true}', usage: { input: 120 * (steps.length + 1) } });
    expect(project.mock.requests.at(-1).text).toContain("INSIDE-NOTE");
    expect(project.exists(`${dir}/new.txt`)).toBe(access === "write");
    expect(project.exists("outside.txt")).toBe(false);
    expect(project.read(`${dir}/.git`)).toBe(link);
  });
});

test.each(PROGRAMS.filter(([program]) => program !== "codex"))(
  "%s reads neither a key file nor anything outside its folder",
  async (program, backend) => {
    const project = await agentProject(
      {
        "app/.env": "KEY=HIDDEN",
        "app/web/.env.local": "KEY=HIDDEN",
        "other.txt": "HIDDEN",
        "app/a.txt": "SHOWN",
      },
      program,
    );
    const steps = ["app/.env", "app/web/.env.local", "other.txt", "app/a.txt"].map((file) =>
      TOOLS[program].read(`${project.dir}/${file}`),
    );
    project.mock.play = ({ step }) => steps[step];
    await project.calls({ backend }, { workspace: { dir: `${project.dir}/app`, access: "read" } });
    expect(project.mock.requests.at(-1).text.match(/HIDDEN|SHOWN/g)).toEqual(["SHOWN"]);
  },
);

test.each(PROGRAMS.filter(([program]) => program !== "codex"))(
  "%s gets no further by a link or a search",
  async (program, backend) => {
    const files = {
      "app/web/.env": "KEY=HIDDEN",
      "app/a.txt": "KEY=SHOWN",
      "other/b.txt": "KEY=HIDDEN",
      "plain/c.txt": "KEY=FOUND",
    };
    const project = await agentProject(files, program);
    const dir = `${project.dir}/app`;
    const links = {
      "file.txt": "../other/b.txt",
      folder: "../other",
      "key.txt": "web/.env",
      "new.txt": "../other/new.txt",
      "fine.txt": "a.txt",
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(dir, name));
    // OpenCode would download ripgrep, and Codex ships one.
    const packages = path.join(await installAgentClis(), "../@openai");
    const ripgrep = fs.readdirSync(packages, { recursive: true }).find((file) => file.endsWith("/rg"));
    fs.symlinkSync(path.join(packages, ripgrep), path.join(project.bin, "rg"));
    const { read, write } = TOOLS[program];
    const search = (where) =>
      program === "claude"
        ? { tool: "Grep", input: { pattern: "HIDDEN|FOUND", path: where, output_mode: "content" } }
        : { tool: "grep", input: { pattern: "HIDDEN|FOUND", path: where } };
    const seen = async (workspace, steps) => {
      project.mock.play = ({ step }) => steps[step];
      await project.calls({ backend }, { workspace });
      return project.mock.requests.at(-1).text.match(/KEY=\w+/g);
    };
    const steps = [
      ...["file.txt", "folder/b.txt", "key.txt", "fine.txt"].map((file) => read(`${dir}/${file}`)),
      ...[dir, `${dir}/web/.env`, `${dir}/folder`].map(search),
      ...["new.txt", "folder/new.txt"].map((file) => write(`${dir}/${file}`)),
    ];
    expect(await seen({ dir, access: "write" }, steps)).toEqual(["KEY=SHOWN"]);
    expect(project.exists("other/new.txt")).toBe(false);
    const plain = `${project.dir}/plain`;
    expect(await seen({ dir: plain, access: "read" }, [search(plain)])).toEqual(["KEY=FOUND"]);
  },
);

describe("logins", () => {
  test.each([
    ["claude", "ANTHROPIC_API_KEY", ".claude/.credentials.json"],
    ["codex", "CODEX_API_KEY", ".codex/auth.json"],
  ])("%s spends a key only where there is no subscription, and says so", async (backend, variable, login) => {
    const project = await agentProject();
    project.env[variable] = "dummy-paid-key";
    const sent = () => JSON.stringify(project.mock.requests.at(-1).headers);
    expect((await project.calls({ backend }, {})).billing).toBe("plan");
    expect(sent()).not.toContain("dummy-paid-key");
    fs.rmSync(inHome(project, login));
    expect((await project.calls({ backend }, {})).billing).toBe("tokens");
    expect(sent()).toContain("dummy-paid-key");
    delete project.env[variable];
    await expect(project.calls({ backend }, {})).rejects.toThrow(/not logged in\. Fix it with: .*login/);
  });

  test("claude keeps the user's gateway and model, but not a key that hides the subscription", async () => {
    const project = await agentProject();
    delete project.env.ANTHROPIC_BASE_URL;
    const env = { ANTHROPIC_BASE_URL: MOCK_URL, ANTHROPIC_API_KEY: "dummy-paid-key" };
    project.write(inHome(project, ".claude/settings.json"), { env, model: "haiku" });
    expect(await project.calls({ backend: "claude" }, {})).toMatchObject({
      billing: "plan",
      outcomes: [{ model: expect.stringContaining("haiku") }],
    });
    expect(JSON.stringify(project.mock.requests[0].headers)).not.toContain("dummy-paid-key");
    project.write(inHome(project, ".claude/settings.json"), { env, apiKeyHelper: "echo dummy-helper-key" });
    expect((await project.calls({ backend: "claude" }, {})).billing).toBe("tokens");
    expect(JSON.stringify(project.mock.requests[1].headers)).toContain("dummy-helper-key");
  });

  test("codex keeps the user's own provider and model", async () => {
    const project = await agentProject();
    project.env.HOUSE_KEY = "dummy-house-key";
    const provider = `[model_providers.house]\nname = "House"\nbase_url = "${MOCK_URL}/v1"\nenv_key = "HOUSE_KEY"\n`;
    project.write(inHome(project, ".codex/config.toml"), `model = "house-1"\nmodel_provider = "house"\n${provider}`);
    expect(await project.calls({ backend: "codex" }, {})).toMatchObject({
      billing: "tokens",
      outcomes: [{ model: "house-1" }],
    });
    expect(project.mock.requests[0]).toMatchObject({
      body: { model: "house-1" },
      headers: { authorization: "Bearer dummy-house-key" },
    });
  });

  test("opencode2 uses its stored login and its own form of settings, and keeps no conversation", async () => {
    const project = await agentProject({}, "opencode2");
    const house = {
      package: "aisdk:@ai-sdk/openai-compatible",
      settings: { baseURL: `${MOCK_URL}/v1` },
      models: { a: {}, b: {} },
    };
    const configure = (model) =>
      project.write(inHome(project, ".config/opencode/opencode.json"), {
        model: { providerID: "house", model },
        providers: { house },
      });
    const opencode = (args, input) => project.startProgram(["opencode", ...args, "--standalone"], input).done;
    configure("b");
    const login = {
      id: "cred_house",
      integrationID: "house",
      label: "work",
      active: true,
      value: { type: "key", key: "dummy-stored-key" },
    };
    expect(await opencode(["auth", "import"], JSON.stringify([login]))).toMatchObject({ code: 0 });
    expect((await project.calls({ backend: "opencode" }, {})).outcomes[0].model).toBe("house/b");
    expect(project.mock.requests[0].headers.authorization).toBe("Bearer dummy-stored-key");
    expect((await opencode(["api", "GET", "/api/session"])).json().data).toEqual([]);
    configure("retired");
    expect((await project.calls({ backend: "opencode" }, {})).outcomes[0].fault.kind).toBe("fatal");
    expect(project.mock.requests).toHaveLength(1);
  });

  test("a token that codex refreshes reaches the user's own login", async () => {
    const project = await agentProject();
    project.env.CODEX_REFRESH_TOKEN_URL_OVERRIDE = `${MOCK_URL}/token`;
    project.mock.routes["/token"] = { access_token: "renewed-access", refresh_token: "renewed-refresh" };
    project.mock.play = ({ headers }) => (headers.authorization.includes("renewed") ? {} : { status: 401 });
    expect((await project.calls({ backend: "codex" }, {})).outcomes[0]).toEqual(
      expect.objectContaining({ text: '{"buy":true}' }),
    );
    expect(project.read(inHome(project, ".codex/auth.json"))).toContain("renewed-refresh");
  });

  test.each(["opencode1", "opencode2"])(
    "%s reads settings with comments, takes a model, and names an unknown one",
    async (program) => {
      const project = await agentProject({}, program);
      project.write(inHome(project, ".config/opencode/key.txt"), "dummy-file-key");
      const settings = `{ // mine\n "provider": { "mock": { "options": { "apiKey": "{file:./key.txt}", } } } }`;
      project.write(inHome(project, ".config/opencode/opencode.jsonc"), settings);
      expect((await project.calls({ backend: "opencode", model: "mock/large" }, {})).outcomes[0].model).toBe(
        "mock/large",
      );
      expect(project.mock.requests[0].headers.authorization).toBe("Bearer dummy-file-key");
      const { outcomes } = await project.calls({ backend: "opencode", model: "mock/huge" }, {});
      expect(outcomes[0].fault).toEqual({ kind: "fatal", message: expect.stringContaining("mock/huge") });
    },
  );
});

test("opencode2 takes a shared part that is too long for its system prompt", async () => {
  const project = await agentProject({}, "opencode2");
  const shared = "太贵了 ".repeat(30_000);
  expect((await project.calls({ backend: "opencode" }, { shared })).outcomes[0].text).toBe("Done.");
  expect(project.mock.requests[0].text.includes(shared)).toBe(true);
});
