// Stands in for the three models' APIs on loopback. Its model calls action_work_session once, then says that it is done.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const isOurs = ({ name }) => name?.endsWith("action_work_session");
const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

function anthropic({ tools = [], messages, model }, args) {
  const tool = !JSON.stringify(messages).includes('"tool_result"') && tools.find(isOurs);
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = tool
    ? [
        { type: "tool_use", id: "toolu_1", name: tool.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(args) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: "Done." },
      ];
  return named([
    {
      type: "message_start",
      message: { id: `msg_${messages.length}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ]);
}

function openai({ tools = [], input }, args) {
  const all = tools.flatMap(
    (each) => each.tools?.map(({ name }) => ({ name, namespace: each.name })) ?? { name: each.name },
  );
  const tool = !input.some(({ type }) => type === "function_call_output") && all.find(isOurs);
  const item = tool
    ? { type: "function_call", call_id: "call_1", ...tool, arguments: JSON.stringify(args) }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
  return named([
    { type: "response.created", response: { id: "resp_1" } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: "resp_1" } },
  ]);
}

function google({ tools = [], contents }, args) {
  const all = tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations);
  const tool = !JSON.stringify(contents).includes('"functionResponse"') && all.find(isOurs);
  const parts = [tool ? { functionCall: { name: tool.name, args } } : { text: "Done." }];
  return `data: ${JSON.stringify({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] })}\n\n`;
}

const APIS = [
  [/\/messages(\?|$)/, anthropic],
  [/\/responses$/, openai],
  [/:streamGenerateContent/, google],
];

/** `prompts` collects all that a model was sent. */
export async function modelStandIn(args) {
  const prompts = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const answer = request.method === "POST" && APIS.find(([path]) => path.test(request.url))?.[1];
    if (!answer) return response.writeHead(404).end();
    prompts.push(body);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(answer(JSON.parse(body), args));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, prompts };
}
