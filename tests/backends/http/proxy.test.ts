import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import net from "node:net";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runtimeOf } from "../../../src/backends/local/runtime.ts";
import { scratchProject } from "../../support/project.ts";
import { startProvider, startServer } from "../../support/provider.ts";

const STUDY = ["run", "--preset", "buyer-panel", "--context", "pitch=pitch.md", "--n", 1, "--json"];

/** A project that trusts a certificate for `name`, and whose proxy leads only to this test's own HTTPS servers. */
async function setUp(name, variable = "HTTPS_PROXY") {
  const project = scratchProject({ "pitch.md": "A kettle that sings." });
  const request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext";
  execFileSync("openssl", [...request.split(" "), `subjectAltName=${name}`], { cwd: project.dir, stdio: "ignore" });
  const [key, cert] = ["key.pem", "cert.pem"].map((file) => project.read(file));
  const [hosts, tunnels] = [[], []];
  const proxy = await startServer(() => ({ status: 405 }));
  proxy.server.on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.on("error", () => {});
    if (!hosts.includes(url)) return socket.end("HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n");
    const onward = net.connect(Number(url.split(":")[1]), "127.0.0.1").on("error", () => {});
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(onward).pipe(socket);
  });
  project.env[variable] = new URL(proxy.url).origin;
  project.env.NODE_EXTRA_CA_CERTS = path.join(project.dir, "cert.pem");
  project.env.MOOT_LOCAL_GPU = "off";
  async function serve(handle) {
    const server = https.createServer({ key, cert }, handle);
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    hosts.push(`127.0.0.1:${server.address().port}`);
    return hosts.at(-1);
  }
  return { project, serve, tunnels, hosts };
}

test.each([
  ["IP:127.0.0.1", "complete", 1],
  ["DNS:localhost", "paused", 0],
])("through a proxy, an IP address with a certificate for %s leaves a run %s", async (name, status, calls) => {
  const { project, serve, tunnels } = await setUp(name);
  const provider = await startProvider();
  const host = await serve((request, response) => provider.server.emit("request", request, response));
  const result = await project.moot(STUDY, "--base-url", `https://${host}/v1`);
  expect([result.json().status, provider.requests.length, tunnels]).toEqual([status, calls, [host]]);
});

test("a model is fetched through the proxy, and the token does not follow a redirect to another host", async () => {
  const { project, serve, tunnels } = await setUp("IP:127.0.0.1");
  const weights = "GGUF and nothing more";
  const tokens = {};
  const files = await serve((request, response) => {
    tokens.files = request.headers.authorization;
    response.end(weights);
  });
  const hub = await serve((request, response) => {
    tokens.hub = request.headers.authorization;
    if (!request.url.startsWith("/api/")) return response.writeHead(302, { location: `https://${files}/x` }).end();
    response.end(JSON.stringify([{ type: "file", path: "tiny.gguf", size: weights.length }]));
  });
  Object.assign(project.env, { HF_ENDPOINT: `https://${hub}`, HF_TOKEN: "hf_test" });
  const { folder } = runtimeOf(project.context);
  fs.mkdirSync(folder, { recursive: true });
  await project.moot(STUDY, "--backend", "local", "--model", "acme/tiny", "--yes");
  expect(tunnels).toEqual([hub, hub, files]);
  expect(tokens).toEqual({ hub: "Bearer hf_test", files: undefined });
  expect(fs.readFileSync(path.join(folder, "../../models/acme+tiny/tiny.gguf"), "utf8")).toBe(weights);
});

test.each(["HTTPS_PROXY", "ALL_PROXY"])("the runtime is fetched through %s", async (variable) => {
  const { project, serve, tunnels } = await setUp("IP:127.0.0.1", variable);
  const registry = await serve((_request, response) => response.writeHead(404).end("{}"));
  Object.assign(project.env, { npm_config_registry: `https://${registry}`, npm_config_fetch_retries: "0" });
  project.write("tiny.gguf", "GGUF and nothing more");
  await project.moot(STUDY, "--backend", "local", "--model", "tiny.gguf", "--yes");
  expect([...new Set(tunnels)]).toEqual([registry]);
});

test("a proxy's own refusal is not blamed on the model's name or the token", async () => {
  const { project, serve, hosts } = await setUp("IP:127.0.0.1");
  project.env.HF_ENDPOINT = `https://${await serve(() => {})}`;
  hosts.pop();
  const result = await project.moot(STUDY, "--backend", "local", "--model", "acme/tiny", "--yes");
  expect(result.json().error).toMatchObject({
    code: "backend",
    message: expect.stringContaining("proxy answered 403"),
  });
});
