import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";

const folder = path.join(tmpdir(), "moot-real", "llama.cpp");
const program = path.join(folder, "bin", "llama-server");

/** Serves a GGUF file on loopback for one test, and gives the base URL. conda-forge's build is installed once per machine. */
export async function startLlamaServer(model) {
  if (!fs.existsSync(program)) {
    await execa("micromamba", ["create", "-y", "-p", folder, "-c", "conda-forge", "llama.cpp=*=cpu*"]);
  }
  const args = ["--model", model, "--host", "127.0.0.1", "--port", "0", "--threads", "1"];
  const server = execa(program, args, { env: { OMP_NUM_THREADS: "1" }, extendEnv: false, all: true, reject: false });
  onTestFinished(() => void server.kill("SIGKILL"));
  return new Promise((resolve, reject) => {
    let log = "";
    server.all.on("data", (chunk) => {
      log += chunk;
      const url = /listening on (http:\S+)\s/.exec(log)?.[1];
      if (url) resolve(`${url}/v1`);
    });
    server.then(() => reject(new Error(`llama-server stopped:\n${log}`)));
  });
}
