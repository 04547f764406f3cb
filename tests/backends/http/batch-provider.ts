import { recorded, responseOf, startServer } from "../../support/provider.ts";

const jsonl = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

function anthropicBatch({ id, calls, results, created }) {
  const request_counts = { processing: results ? 0 : calls.length, succeeded: results ? calls.length : 0 };
  const processing_status = results ? "ended" : "in_progress";
  return { id, request_counts, processing_status, created_at: new Date(created).toISOString() };
}

function openaiBatch({ id, results, created, metadata, errors }) {
  const progress = results ? "completed" : "in_progress";
  const status = errors ? "failed" : progress;
  const files = results && { output_file_id: `${id}-output`, error_file_id: `${id}-errors` };
  return { id, status, errors, metadata, created_at: Math.floor(created / 1000), ...files };
}

function anthropicResult(custom_id, response) {
  if (!response) return { custom_id, result: { type: "expired" } };
  const { status, body } = response;
  return {
    custom_id,
    result: status === 200 ? { type: "succeeded", message: body } : { type: "errored", error: body },
  };
}

const openaiResult = (custom_id, response) =>
  response
    ? { custom_id, response: { status_code: response.status, body: response.body } }
    : { custom_id, error: { code: "batch_expired" } };

/**
 * Both providers' batch APIs, written from the SDKs' types. Batches run until `finish()`, which answers each
 * call as `startProvider` would, or lets it lapse where `respond` gives "expired". `hook(step)` is awaited
 * at "arrived", "created" and "results", and may return a response to send instead.
 */
export async function startBatchProvider(protocol, respond = () => undefined) {
  const provider = { batches: [], hook: () => undefined };
  const files = [];
  const show = protocol === "anthropic" ? anthropicBatch : openaiBatch;

  async function create(body) {
    const refusal = await provider.hook("arrived");
    if (refusal) return refusal;
    const lines =
      body.requests ??
      files[body.input_file_id]
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    const calls = lines.map((line) => ({ label: line.custom_id, ...recorded(line.params ?? line.body) }));
    if (!calls.every(({ label }) => /^[\w-]{1,64}$/.test(label))) return { status: 400, body: { error: "custom_id" } };
    const batch = { id: `batch_${provider.batches.length}`, calls, created: Date.now(), metadata: body.metadata };
    provider.batches.push(batch);
    return (await provider.hook("created")) ?? { body: show(batch) };
  }

  async function upload(bytes, headers) {
    const form = await new Response(bytes, { headers }).formData();
    return { body: { id: String(files.push(await form.get("file").text()) - 1) } };
  }

  const { url } = await startServer(async ({ method, url, headers }, bytes) => {
    if (url === "/v1/files") return upload(bytes, headers);
    if (method === "POST") return create(JSON.parse(bytes));
    if (url.includes("?")) return { body: { data: provider.batches.toReversed().map(show), has_more: false } };
    const batch = provider.batches.find(({ id }) => id === /batch_\d+/.exec(url)?.[0]);
    if (!batch) return { status: 404, body: { error: { message: "No such batch" } } };
    if (!/results|content/.test(url)) return { body: show(batch) };
    const inFile = (line) =>
      protocol === "anthropic" || (line.response?.status_code === 200) === url.includes("-output");
    const body = jsonl(batch.results.filter(inFile));
    return (await provider.hook("results", body)) ?? { body };
  });

  function finish() {
    for (const batch of provider.batches) {
      batch.results ??= batch.calls.toReversed().map((call) => {
        const reply = respond(call);
        const response = reply === "expired" ? undefined : responseOf(protocol, call, reply);
        return (protocol === "anthropic" ? anthropicResult : openaiResult)(call.label, response);
      });
    }
  }
  return Object.assign(provider, { url, finish, sizes: () => provider.batches.map(({ calls }) => calls.length) });
}
