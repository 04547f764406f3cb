import { claude } from "../src/backends/agents/claude.ts";
import type { AgentCli } from "../src/backends/agents/cli.ts";
import { codex } from "../src/backends/agents/codex.ts";
import { opencode } from "../src/backends/agents/opencode/index.ts";
import { VENDORS, type Vendor } from "../src/backends/http/vendors.ts";
import { EXIT_CODES } from "../src/cli/execute.ts";
import * as library from "../src/index.ts";
import { loadTools } from "../src/mcp/tools.ts";
import { FAILURES_AFTER_A_REPLY, FAILURES_BEFORE_ANY_REPLY, TRIES } from "../src/runner/next-step.ts";
import { code, codeList, GENERATED, tableOf } from "./markdown.ts";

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

function agentCliTables(): string {
  const oldest = ({ versions }: AgentCli): string => versions?.oldest.join(", or ") ?? "";
  const programs = tableOf(
    ["`--backend`", "Log in with", "`--model`", "Oldest version"],
    [
      ["`claude`", "`claude auth login`", "`sonnet`, `opus` or a full name", oldest(claude)],
      ["`codex`", "`codex login`", "A model's name", oldest(codex)],
      ["`opencode`", "`opencode auth login`", "`PROVIDER/MODEL`", oldest(opencode)],
      ["`rovo`", "`acli rovodev auth login`", "A model's id", "Not checked"],
    ],
  );
  const tools = tableOf(
    ["Job", "`claude` and `opencode` may", "`codex` may"],
    [
      ["An opinion", "Use no tools", "Use no tools"],
      [
        "With `--read-repo`",
        "Read and search the project, but not `.env` files, and follow no link out of it",
        "Use a shell in its read-only sandbox, which can also read outside the project",
      ],
      [
        "A fan-out's task",
        "Also edit the task's copy of the project, but not `.git`. They have no shell",
        "Also write in that copy, but not in `.git`",
      ],
    ],
  );
  return `${programs}\n\n${tools}`;
}

function faultTable(): string {
  const inARow = `${FAILURES_BEFORE_ANY_REPLY} such jobs in a row pause the run, or ${FAILURES_AFTER_A_REPLY} once a reply has come`;
  const rows: Record<keyof typeof TRIES, [cause: string, result: string]> = {
    throttled: ["A rate limit or an overload. Moot waits for `Retry-After`, or backs off", "The run pauses"],
    passing: ["A server error or a lost connection", `The job is left for \`resume\`. ${inARow}`],
    timeout: ["No reply within `--timeout-ms`", "The same"],
    failed: ["A prompt that is too long, or a provider's filter", "The same"],
    fatal: ["A bad key, an unknown model, a spent quota or a refused picture", "The run pauses"],
  };
  const lines = Object.entries(TRIES).map(([kind, tries]) => {
    const [cause, result] = rows[kind as keyof typeof TRIES];
    return [code(kind), cause, String(tries), result];
  });
  return tableOf(["`kind`", "Cause", "Tries", "Then"], lines);
}

const VARIABLES = [
  [
    "`HTTPS_PROXY`, `ALL_PROXY`, `NO_PROXY`",
    "An HTTP proxy for HTTPS calls and downloads, and the hosts that bypass it",
  ],
  ["`NODE_EXTRA_CA_CERTS`", "A private certificate authority"],
  ["`HF_TOKEN`", "A Hugging Face token, for a gated or private model"],
  ["`HF_ENDPOINT`", "A mirror of huggingface.co"],
  ["`XDG_CACHE_HOME`", "The folder that holds Moot's cache, on any system"],
  ["`MOOT_LOCAL_GPU`", "`cuda`, `vulkan` or `off`, in place of detection. macOS ignores it"],
  ["`MOOT_LOCAL_THREADS`", "The local model's threads (default: one for each physical core that is free)"],
  [
    "`MOOT_QUEUE_URL`",
    "Redis's address, as `rediss://:PASSWORD@HOST:6379`. A closing `/2` names a separate pool of workers",
  ],
  ["`CLAUDE_CONFIG_DIR`, `CODEX_HOME`", "Where those programs keep their settings"],
  ["`MOOT_MODEL`", "Set by Moot for a `--command` program: the model's name"],
  ["`MOOT_TASK`", "Set by Moot for a check or an `execution`: the task's id"],
];

const PLACES = [
  [
    "`.moot/config.yml`, `.agent-swarm/config.yml`, `swarm` in `_bmad/config.yaml`, `~/.moot/config.yml`, `~/.agent-swarm/config.yml`",
    "Settings. The first to set a key wins, after a flag and before a preset. Only `~/.moot/config.yml` takes the [user's keys](formats.md#user-config)",
  ],
  [
    "`.moot/agents/`, `.moot/presets/`, and the same under `~`",
    "Roles and presets. A panel's or jury's preset is a folder with `definition.yml` and, for a panel, `profile.yml`. An `any-audience.yml` there is the profile for `--audience`",
  ],
  ["`.moot/runs/`", "[Runs](runs.md#what-is-stored)"],
  ["`.moot/nexus/RUN/`", "A fan-out's state, and work that was not applied, as `TASK-attempt-N.patch` for `git apply`"],
  ["`.moot/dismissed.yml`", "Dismissed findings"],
  ["`~/.moot/audits/`", "The newest audit of each backend and model"],
  ["`~/.moot/reviews/`", "Earlier findings, with the lines that they quote"],
  ["`~/.moot/notes/`", "Each run's address or command, which `resume` never takes from a project"],
  [
    "`.claude/skills/moot/`, `.agents/skills/moot/`",
    "The skill, for Claude Code and Codex. `--global` puts them under `~`",
  ],
  [
    "`~/.cache/moot`, `~/Library/Caches/moot` (macOS), `%LOCALAPPDATA%\\moot\\Cache` (Windows)",
    "The cache: one folder for each local model and runtime",
  ],
];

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
    `## Agent CLIs\n\n${agentCliTables()}`,
    `## Failed calls\n\n${faultTable()}`,
    `## Environment variables\n\n${tableOf(["Variable", "Holds"], VARIABLES)}`,
    `## Files and folders\n\n${tableOf(["Place", "Holds"], PLACES)}`,
    `## Library exports\n\n${codeList(exportedNames())}`,
    `## MCP tools\n\n${tableOf(["Tool", "Actions"], tools)}`,
  ];
  return `${sections.join("\n\n")}\n`;
}
