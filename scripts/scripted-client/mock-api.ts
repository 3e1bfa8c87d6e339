/** A scripted Messages API on loopback. */
import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface Call {
  tool: string;
  input: Record<string, unknown>;
}

export interface Block {
  type?: string;
  text?: string;
  content?: string | Block[];
  input?: object;
  tool_use_id?: string;
  is_error?: boolean;
}

export interface Request {
  model: string;
  stream?: boolean;
  tools?: object[];
  messages: { role: string; content: string | Block[] }[];
}

type Reply = string | Call | Call[] | { status: number; error: object };

/**
 * One model reply: a tool call, several in one message, text that ends the turn, an API error,
 * or a function of the request that gives one of those.
 */
export type Step = Reply | ((request: Request) => Reply | undefined | Promise<Reply | undefined>);

export interface Script {
  steps?: Step[];
  /** By a marker in the subagent's prompt. */
  subagents?: Record<string, Step[]>;
  /** Answers requests that offer no tools: titles, summaries and prompt hooks. */
  sideJob?: (request: Request) => string | undefined;
}

export interface MockApi {
  url: string;
  requests: { lane: string; body: Request }[];
  calls: (Call & { id: string; lane: string })[];
  /** What function steps threw, such as a failed assertion. */
  errors: unknown[];
  close: () => void;
}

export function textOf(content: Block["content"]): string {
  if (typeof content === "string") return content;
  return (content ?? []).map((block) => block.text ?? textOf(block.content)).join("\n");
}

function streamEvents(
  message: object,
  blocks: Block[],
  stop_reason: string,
): { type: string; [field: string]: unknown }[] {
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

function sendMessage(response: ServerResponse, { model, stream }: Request, blocks: Block[]): ServerResponse {
  const usage = { input_tokens: 10, output_tokens: 1 };
  const message = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model, usage };
  const stop_reason = blocks.some((block) => block.type === "tool_use") ? "tool_use" : "end_turn";
  response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
  if (!stream) return response.end(JSON.stringify({ ...message, content: blocks, stop_reason }));
  const events = streamEvents(message, blocks, stop_reason);
  return response.end(
    events.map((each) => `event: ${each.type}\ndata: ${JSON.stringify(each)}\n\n`).join(""),
  );
}

export async function startMockApi({ steps = [], subagents = {}, sideJob }: Script): Promise<MockApi> {
  const queues = new Map(
    Object.entries({ main: steps, ...subagents }).map(([lane, list]) => [lane, [...list]]),
  );
  const requests: MockApi["requests"] = [];
  const calls: MockApi["calls"] = [];
  const errors: unknown[] = [];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<ServerResponse> {
    if (request.method !== "POST" || request.url?.split("?")[0] !== "/v1/messages") {
      return response.writeHead(404).end("{}");
    }
    const body = (await json(request)) as Request;
    const opening = textOf(body.messages[0]?.content);
    const marker = Object.keys(subagents).find((each) => opening.includes(each));
    const lane = body.tools?.length ? (marker ?? "main") : "side";
    requests.push({ lane, body });
    const next = lane === "side" ? sideJob : queues.get(lane)!.shift();
    const step = (typeof next === "function" ? await next(body) : next) ?? "done";
    if (typeof step === "object" && "status" in step) {
      response.writeHead(step.status, { "content-type": "application/json", "x-should-retry": "false" });
      return response.end(JSON.stringify({ type: "error", error: step.error }));
    }
    const blocks = [step].flat().map((part) => {
      if (typeof part === "string") return { type: "text", text: part };
      const id = `toolu_${randomUUID().replaceAll("-", "")}`;
      calls.push({ ...part, id, lane });
      return { type: "tool_use", id, name: part.tool, input: part.input };
    });
    return sendMessage(response, body, blocks);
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
    errors,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
