import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";

const folder = path.join(tmpdir(), "moot-real", "redis");
const program = path.join(folder, "bin", "redis-server");

/** Installs conda-forge's Redis once per machine. */
export async function installRedis() {
  if (!fs.existsSync(program))
    await execa("micromamba", ["create", "-y", "-p", folder, "-c", "conda-forge", "redis-server"]);
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A server on loopback for one test. It keeps nothing on disk. */
export async function startRedis({ port, password } = {}) {
  port ??= await freePort();
  const options = [
    "--bind",
    "127.0.0.1",
    "--port",
    port,
    "--save",
    "",
    ...(password ? ["--requirepass", password] : []),
  ];
  const child = spawn(program, options.map(String), { cwd: tmpdir() });
  onTestFinished(() => void child.kill("SIGKILL"));
  await new Promise((resolve, reject) => {
    child.stdout.on("data", (text) => text.includes("Ready to accept") && resolve());
    child.on("exit", (code) => reject(new Error(`redis-server exited with ${code}.`)));
  });
  const stop = () => child.kill("SIGKILL") && once(child, "exit");
  return { port, url: `redis://127.0.0.1:${port}`, stop };
}
