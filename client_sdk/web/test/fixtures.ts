import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import type { Member } from "../src/index.ts";
import { nowS, sleep } from "../src/time.ts";

const WAIT_TIMEOUT_S = 30;
const POLL_INTERVAL_S = 0.005;

export interface RecordedRequest {
  /** The method and the path, such as "GET /v1/avatar". */
  line: string;
  authorization?: string;
  body: string;
}

export type RequestHandler = (response: ServerResponse, requestIndex: number) => void;

/** Start an HTTP server on loopback that records its requests, and stops when the test ends. */
export async function startHttpServer(context: TestContext, handleRequest: RequestHandler) {
  const requests: RecordedRequest[] = [];
  const server = createServer(async (request, response) => {
    const line = `${request.method} ${request.url}`;
    requests.push({ line, authorization: request.headers.authorization, body: await text(request) });
    handleRequest(response, requests.length - 1);
  });
  context.after(() => {
    server.closeAllConnections();
    server.close();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, requests };
}

export function sendError(response: ServerResponse, status: number, code: string): void {
  response.writeHead(status).end(JSON.stringify({ code, message: `message of ${code}` }));
}

export function decodeText(content: ArrayBuffer): string {
  return new TextDecoder().decode(content);
}

export function createMember(fields: Partial<Member> = {}): Member {
  return {
    id: 1,
    identity: "first",
    name: "First",
    role: "headset",
    avatar_hash: null,
    avatar_quality: null,
    avatar_shape: null,
    seat: 0,
    place: [0, 0, 0, 0],
    muted: true,
    recording: false,
    session: "session",
    ...fields,
  };
}

/** Return an unsigned JSON Web Token with `claims`. */
export function createToken(claims: object): string {
  return `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.signature`;
}

export async function waitUntil(condition: () => boolean): Promise<void> {
  const deadlineS = nowS() + WAIT_TIMEOUT_S;
  while (!condition()) {
    assert.ok(nowS() < deadlineS, `timed out waiting for ${condition}`);
    await sleep(POLL_INTERVAL_S);
  }
}

export function assertClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-6): void {
  assert.equal(actual.length, expected.length);
  const isClose = Array.from(actual).every((value, index) => Math.abs(value - expected[index]) < tolerance);
  assert.ok(isClose, `got ${actual}; expected ${expected}`);
}
