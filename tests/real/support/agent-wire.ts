// The three streaming protocols that agent CLIs speak. The events are invented, and checked only by the CLIs accepting them.
// Every turn reports 120 input tokens, 20 of them cached, and 10 output tokens.

const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

function messages({ id, model, tool, input, text, stop }) {
  const usage = { input_tokens: 100, cache_read_input_tokens: 20, cache_creation_input_tokens: 0, output_tokens: 10 };
  const [content_block, delta] = tool
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  return named([
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stop ?? (tool ? "tool_use" : "end_turn") }, usage },
    { type: "message_stop" },
  ]);
}

function responseItem({ id, tool, input, text }) {
  if (!tool) return { type: "message", role: "assistant", content: [{ type: "output_text", text }] };
  const call = { call_id: `call_${id}`, name: tool };
  return typeof input === "string"
    ? { ...call, type: "custom_tool_call", input }
    : { ...call, type: "function_call", arguments: JSON.stringify(input) };
}

function responses(turn) {
  const response = { id: `resp_${turn.id}`, model: turn.model };
  const usage = {
    input_tokens: 120,
    input_tokens_details: { cached_tokens: 20 },
    output_tokens: 10,
    total_tokens: 130,
  };
  const last = turn.stop
    ? { type: "response.incomplete", response: { ...response, usage, incomplete_details: { reason: turn.stop } } }
    : { type: "response.completed", response: { ...response, usage } };
  return named([
    { type: "response.created", response },
    { type: "response.output_item.done", output_index: 0, item: { id: `item_${turn.id}`, ...responseItem(turn) } },
    last,
  ]);
}

function completions({ id, model, tool, input, text, stop }) {
  const call = {
    index: 0,
    id: `call_${id}`,
    type: "function",
    function: { name: tool, arguments: JSON.stringify(input) },
  };
  const usage = { prompt_tokens: 120, prompt_tokens_details: { cached_tokens: 20 }, completion_tokens: 10 };
  const chunks = [
    { choices: [{ index: 0, delta: { role: "assistant", ...(tool ? { tool_calls: [call] } : { content: text }) } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: stop ?? (tool ? "tool_calls" : "stop") }], usage },
  ];
  return [...chunks.map((chunk) => JSON.stringify({ id: `chat_${id}`, model, ...chunk })), "[DONE]"]
    .map((line) => `data: ${line}\n\n`)
    .join("");
}

/** By the last word of the request's path. */
export const WIRES = {
  messages: { cli: "claude", stream: messages },
  responses: { cli: "codex", stream: responses },
  completions: { cli: "opencode", stream: completions },
};
