import { input, type PullRequest, variable } from "./job.ts";

const PAGE_SIZE = 100;
const TIMEOUT_MS = 60_000;

export interface Comment {
  id: number;
  body?: string;
  user: { login: string } | null;
}

class Refusal extends Error {
  status: number;
  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

export const isRefusal = (error: unknown, status: number): boolean =>
  error instanceof Refusal && error.status === status;

async function request<T>(method: string, path: string, body?: object): Promise<T> {
  const response = await fetch(variable("GITHUB_API_URL") + path, {
    method,
    headers: {
      accept: "application/vnd.github+json",
      authorization: `Bearer ${input("token")}`,
      "content-type": "application/json",
      "user-agent": "moot",
      "x-github-api-version": "2022-11-28",
    },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.ok) return response.json();
  const { status } = response;
  const said = (await response.text()).slice(0, 500);
  const advice = status === 403 ? ' Check that the job has the permission "pull-requests: write".' : "";
  throw new Refusal(`GitHub answered ${method} ${path} with ${status}: ${said}${advice}`, status);
}

/** GitHub does not tell an app, such as the one behind a job's own token, who it is. */
export async function ownLogin(): Promise<string> {
  try {
    return (await request<{ login: string }>("GET", "/user")).login;
  } catch (error) {
    if (isRefusal(error, 403)) return input("bot");
    throw error;
  }
}

/** "issues" are the comments under a pull request, and "pulls" those on its diff. */
type Place = "issues" | "pulls";

const pathOf = (place: Place): string => `/repos/${variable("GITHUB_REPOSITORY")}/${place}`;

export async function commentsBy(login: string, place: Place, { number }: PullRequest): Promise<Comment[]> {
  const own: Comment[] = [];
  for (let page = 1; ; page++) {
    const query = `per_page=${PAGE_SIZE}&page=${page}`;
    const comments = await request<Comment[]>("GET", `${pathOf(place)}/${number}/comments?${query}`);
    own.push(...comments.filter(({ user }) => user?.login === login));
    if (comments.length < PAGE_SIZE) return own;
  }
}

export const addComment = (place: Place, { number }: PullRequest, fields: object): Promise<Comment> =>
  request("POST", `${pathOf(place)}/${number}/comments`, fields);

export const editComment = (place: Place, { id }: Comment, body: string): Promise<Comment> =>
  request("PATCH", `${pathOf(place)}/comments/${id}`, { body });
