import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { eventually } from "./eventually.ts";

/** A webhook on loopback. `/gone` answers 404, `/busy` 429, and `/hang` not until the test ends. */
export async function startWebhook() {
  const received: { path: string; headers: any; body: string }[] = [];
  const server = createServer(async (request, response) => {
    received.push({ path: request.url!, headers: request.headers, body: await text(request) });
    if (request.url === "/busy") response.writeHead(429, { "retry-after": "0.1" }).end();
    else if (request.url !== "/hang") response.writeHead(request.url === "/gone" ? 404 : 200).end();
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const request = (path) =>
    eventually(() => {
      const found = received.find((each) => each.path === path);
      if (!found) throw new Error(`nothing was posted to ${path}`);
      return found;
    });
  return { url, received, request };
}
