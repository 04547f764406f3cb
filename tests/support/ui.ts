import { once } from "node:events";
import { createInterface } from "node:readline";
import { scratchProject } from "./project.ts";
import { startProvider } from "./provider.ts";

/** A scratch project whose user has one backend, "mock", which `respond` plays as in `startProvider`. */
export async function projectWithProvider(files = {}, respond = undefined) {
  const provider = await startProvider(respond);
  const project = scratchProject(files);
  const mock = { backend: "openai", baseUrl: provider.url, model: "mock" };
  const prices = { mock: { input: 1, output: 4 } };
  project.write(`${project.home}/.moot/config.yml`, { backend: "mock", endpoints: { mock }, prices });
  return { ...project, provider };
}

/** Starts `moot ui` in a project. `call` asks for an action as the page does, and gives its result or its failure. */
export async function startUi(project, flags = ["--no-open"]) {
  const { child, done } = project.start(["ui", ...flags]);
  const stopped = done.then(({ all }) => Promise.reject(new Error(all)));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), stopped]);
  const { origin, search } = new URL(url);
  const call = async (name, input = {}) =>
    (await fetch(`${origin}/api/${name}${search}`, { method: "POST", body: JSON.stringify(input) })).json();
  return { url, origin, search, call, child, done };
}

/** A survey of 12 cards. */
export const SURVEY = `title: Soup on Mondays
show: { pitch: { text: Fresh soup at your door every Monday. } }
questions:
  - { id: buys, ask: "Would you subscribe?", type: yesno }
`;
