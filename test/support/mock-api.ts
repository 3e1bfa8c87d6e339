/** A scripted Messages API on loopback. */
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/**
 * One model reply: a tool call, several in one message, text that ends the turn, an API error,
 * or a function of the request that gives one of those.
 */
export type Step =
  | string
  | { tool: string; input: object }
  | { tool: string; input: object }[]
  | { status: number; error: object }
  | ((request: any) => Step | undefined | Promise<Step | undefined>);

export interface Script {
  steps?: Step[];
  /** By a marker in the subagent's prompt. */
  subagents?: Record<string, Step[]>;
  /** Answers requests that offer no tools: titles, summaries and prompt hooks. */
  sideJob?: (request: any) => string | undefined;
}

export function textOf(content): string {
  if (typeof content === "string") return content;
  return (content ?? []).map((block) => block.text ?? textOf(block.content)).join("\n");
}

function streamEvents(message, blocks, stop_reason) {
  const perBlock = blocks.flatMap((block, index) => {
    const [empty, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ];
  });
  return [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...perBlock,
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ];
}

function sendMessage(response, { model, stream }, blocks) {
  const usage = { input_tokens: 10, output_tokens: 1 };
  const message = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model, usage };
  const stop_reason = blocks.some((block) => block.type === "tool_use") ? "tool_use" : "end_turn";
  response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
  if (!stream) return response.end(JSON.stringify({ ...message, content: blocks, stop_reason }));
  const events = streamEvents(message, blocks, stop_reason);
  response.end(events.map((each) => `event: ${each.type}\ndata: ${JSON.stringify(each)}\n\n`).join(""));
}

export async function startMockApi({ steps = [], subagents = {}, sideJob }: Script) {
  const queues = new Map(
    Object.entries({ main: steps, ...subagents }).map(([lane, list]) => [lane, [...list]]),
  );
  const requests: { lane: string; body: any }[] = [];
  const calls: { id: string; lane: string; tool: string; input: any }[] = [];
  const errors: unknown[] = [];

  async function answer(request, response) {
    if (request.method !== "POST" || request.url.split("?")[0] !== "/v1/messages") {
      return response.writeHead(404).end("{}");
    }
    const body: any = await json(request);
    const opening = textOf(body.messages[0].content);
    const marker = Object.keys(subagents).find((each) => opening.includes(each));
    const lane = body.tools?.length ? (marker ?? "main") : "side";
    requests.push({ lane, body });
    let step: any = lane === "side" ? sideJob : queues.get(lane)!.shift();
    if (typeof step === "function") step = await step(body);
    step ??= "done";
    if (step.status) {
      response.writeHead(step.status, { "content-type": "application/json", "x-should-retry": "false" });
      return response.end(JSON.stringify({ type: "error", error: step.error }));
    }
    const blocks = [step].flat().map((part) => {
      if (typeof part === "string") return { type: "text", text: part };
      const id = `toolu_${randomUUID().replaceAll("-", "")}`;
      calls.push({ ...part, id, lane });
      return { type: "tool_use", id, name: part.tool, input: part.input };
    });
    sendMessage(response, body, blocks);
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error) => {
      errors.push(error);
      response.writeHead(400, { "x-should-retry": "false" }).end("{}");
    });
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    calls,
    /** What function steps threw, such as a failed assertion. */
    errors,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
