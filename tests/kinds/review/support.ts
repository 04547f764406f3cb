import { gitIn, scratchProject } from "../../support/project.ts";
import { startProvider } from "../../support/provider.ts";

export const BUG = "return total / items.length;";

export const stats = (line = BUG, { top = "", caller = "", other = "" } = {}) =>
  `${top}export function mean(items) {
  const total = items.reduce((a, b) => a + b, 0);
  ${line}
}

export function report(items) {
${caller}  return String(mean(items));
}

export function greet(name) {
${other}  return name.trim();
}
`;

export const claim = (more = {}) => ({
  file: "stats.js",
  line: 3,
  quote: BUG,
  severity: "high",
  title: "Division by zero for an empty list",
  detail: "With no items the mean is NaN.",
  fix: "Return 0 when `items` is empty.",
  ...more,
});

export const isCheck = ({ user }) => user.includes("# The claim");
export const lensOf = ({ user }) => /Your lens: (\S+)/.exec(user)?.[1];
export const DOWN = { status: 400, body: { error: { message: "No." } } };

/** Reports each claim whose quote is on a line that the change adds. */
export const finding =
  (...claims) =>
  ({ system }) =>
    claims.filter(({ quote }) => system.split("\n").some((line) => /^\d+\+/.test(line) && line.includes(quote)));

/** The replies of `model.review`, which gives claims, and `model.check`, which gives a verdict. Either may give a whole reply. */
const replying = (model) => async (request) => {
  const said = await (isCheck(request) ? model.check(request) : model.review(request));
  if (Array.isArray(said)) return { answer: { findings: said } };
  return typeof said === "string" ? { answer: { reason: "Line 3 decides it.", verdict: said } } : said;
};

/** A repository with `base` on main and `change` on the branch that is checked out. A file that is null is deleted. */
export async function repo(base = { "stats.js": stats("return total;") }, change = { "stats.js": stats() }) {
  const project = scratchProject();
  const model = { review: finding(claim()), check: () => "confirmed" };
  const provider = await startProvider(replying(model));
  const git = gitIn(project);
  const commit = (files = {}, message = "Change") => {
    for (const [name, text] of Object.entries(files)) {
      if (text === null) git("rm", "--", name);
      else project.write(name, text);
    }
    git("add", "-A");
    git("commit", "--allow-empty", "-m", message);
  };
  git("init", "-b", "main");
  if (base) {
    commit(base);
    git("checkout", "-b", "change");
    commit(change);
  }
  const backend = ["--base-url", provider.url, "--model", "mock"];
  /** Runs a command, and gives its result with the calls that it made. */
  const ran = async (...args) => {
    const before = provider.requests.length;
    const done = await project.moot(...args);
    const calls = provider.requests.slice(before);
    const result = done.json();
    const [checks, reviews] = [calls.filter(isCheck), calls.filter((call) => !isCheck(call))];
    const sent = calls.map(({ system, user }) => system + user).join("\n");
    return { ...result.review, ...done, result, checks, reviews, sent };
  };
  const review = (...args) => ran("review", backend, "--json", ...args);
  const resume = (...args) => ran("resume", "latest", "--json", ...args);
  return { ...project, provider, model, git, commit, backend, ran, review, resume };
}
