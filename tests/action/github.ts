import { startServer } from "../support/provider.ts";

export const TOKEN = "ghs_0aB1cD2eF3gH4iJ5kL6mN7oP8qR9sT";
export const BOT = "github-actions[bot]";

const INLINE_FIELDS = ["body", "commit_id", "path", "side", "line", "subject_type"];
const refusal = (status, message) => ({ status, body: { message } });

/** The lines of a file's new side that a diff with three lines of context holds. */
function linesInDiff(diff) {
  return [...diff.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm)].flatMap(([, start, size = 1]) =>
    Array.from({ length: Number(size) }, (_, i) => Number(start) + i),
  );
}

/**
 * The comments of pull request 7 in acme/shop. Paths, fields, statuses and paging follow GitHub's OpenAPI description.
 * The limit on a body and the refusal of a line outside the diff are not in it, and follow GitHub's error messages.
 * Set `user` to have the token be a person's, and `refuse(method, path, fields)` to give a status.
 */
export async function startGitHub(git) {
  const github = { issues: [], pulls: [], user: undefined, refuse: () => undefined };
  let lastId = 0;
  github.add = (place, login, fields) => {
    const comment = { id: ++lastId, user: login && { login }, ...fields };
    github[place].push(comment);
    return comment;
  };

  function fitsDiff(fields) {
    const { commit_id, path, line, side, subject_type } = fields;
    if (!commit_id || !path || Object.keys(fields).some((name) => !INLINE_FIELDS.includes(name))) return false;
    const diff = git("diff", `refs/remotes/origin/main...${commit_id}`, "--", path);
    return subject_type === "file" ? diff !== "" : side === "RIGHT" && linesInDiff(diff).includes(line);
  }

  const { url } = await startServer(({ method, url, headers }, bytes) => {
    const { pathname, searchParams } = new URL(url, "http://127.0.0.1");
    const path = pathname.replace("/v1", "");
    const fields = bytes.length ? JSON.parse(bytes) : {};
    if (headers.authorization !== `Bearer ${TOKEN}`) return refusal(401, "Bad credentials");
    const status = github.refuse(method, path, fields);
    if (status) return refusal(status, `Refused for ${headers.authorization}`);
    if (path === "/user")
      return github.user ? { body: { login: github.user } } : refusal(403, "Resource not accessible by integration");
    if (method !== "GET" && !(fields.body?.length <= 65_536)) return refusal(422, "Validation Failed");

    const [, among, id] = /^\/repos\/acme\/shop\/(issues|pulls)\/comments\/(\d+)$/.exec(path) ?? [];
    const edited = github[among]?.find((comment) => comment.id === Number(id));
    if (edited && method === "PATCH") return { body: Object.assign(edited, fields) };
    const [, place] = /^\/repos\/acme\/shop\/(issues|pulls)\/7\/comments$/.exec(path) ?? [];
    if (!place) return refusal(404, "Not Found");
    if (method === "GET") {
      const size = Math.min(100, Number(searchParams.get("per_page") ?? 30));
      const page = Number(searchParams.get("page") ?? 1);
      return { body: github[place].slice((page - 1) * size, page * size) };
    }
    if (place === "pulls" && !fitsDiff(fields)) return refusal(422, "Validation Failed");
    return { status: 201, body: github.add(place, github.user ?? BOT, fields) };
  });
  return Object.assign(github, { url });
}
