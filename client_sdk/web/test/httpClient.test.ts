import assert from "node:assert/strict";
import { test } from "node:test";
import { HttpClient, redeemTicket } from "../src/client/httpClient.ts";
import { sleep } from "../src/time.ts";
import { decodeText, sendError, startHttpServer } from "./fixtures.ts";

const LONG_TIMEOUTS = { responseS: 60, failoverS: 60, uploadS: 60, readS: 60 };
const SHORT_TIMEOUT_S = 0.1;

test("sendRequest sends the trimmed token and a JSON body", async (context) => {
  const server = await startHttpServer(context, (response) => response.end("result"));
  const content = await new HttpClient(`${server.url}/`, " token\n").sendRequest("PUT", "place", { seat: 1 });
  assert.equal(decodeText(content), "result");
  assert.deepEqual(server.requests, [{ line: "PUT /v1/place", authorization: "Bearer token", body: '{"seat":1}' }]);
});

test("sendRequest rejects a malformed token without sending it", async (context) => {
  const server = await startHttpServer(context, (response) => response.end());
  await assert.rejects(new HttpClient(server.url, "two words").sendRequest("GET", "avatar"), { code: "bad_token" });
  assert.deepEqual(server.requests, []);
});

test("sendRequest reports a proxy's error page as disconnected", async (context) => {
  const server = await startHttpServer(context, (response) => response.writeHead(502).end("<html>"));
  const request = new HttpClient(server.url, "token").sendRequest("GET", "avatar");
  await assert.rejects(request, { code: "disconnected", message: /HTTP status 502/ });
});

test("sendRequest fails over from a full node, and deprioritizes it", async (context) => {
  const fullNode = await startHttpServer(context, (response) => sendError(response, 503, "full"));
  const freeNode = await startHttpServer(context, (response) => response.end("result"));
  const client = new HttpClient(`${fullNode.url}, ${freeNode.url}`, "token", LONG_TIMEOUTS);
  assert.equal(decodeText(await client.sendRequest("POST", "join", {})), "result");
  assert.equal(client.url, freeNode.url);
});

test("sendRequest fails over from a node that does not respond", async (context) => {
  const stalledNode = await startHttpServer(context, () => {});
  const freeNode = await startHttpServer(context, (response) => response.end("result"));
  const timeouts = { ...LONG_TIMEOUTS, failoverS: SHORT_TIMEOUT_S };
  const client = new HttpClient([stalledNode.url, freeNode.url], "token", timeouts);
  assert.equal(decodeText(await client.sendRequest("GET", "avatar")), "result");
});

test("sendRequest does not fail over after a permanent error", async (context) => {
  const firstNode = await startHttpServer(context, (response) => sendError(response, 403, "not_granted"));
  const secondNode = await startHttpServer(context, (response) => response.end());
  const request = new HttpClient([firstNode.url, secondNode.url], "token", LONG_TIMEOUTS).sendRequest("GET", "avatar");
  await assert.rejects(request, { name: "EgocastError", code: "not_granted", message: "message of not_granted" });
  assert.deepEqual(secondNode.requests, []);
});

test("GET times out if the response headers do not arrive", { timeout: 30_000 }, async (context) => {
  const server = await startHttpServer(context, () => {});
  const client = new HttpClient(server.url, "token", { ...LONG_TIMEOUTS, responseS: SHORT_TIMEOUT_S });
  await assert.rejects(client.sendRequest("GET", "avatar"), { code: "disconnected" });
});

test("GET times out if the response body stalls", { timeout: 30_000 }, async (context) => {
  const server = await startHttpServer(context, (response) => response.write("first chunk"));
  const client = new HttpClient(server.url, "token", { ...LONG_TIMEOUTS, readS: SHORT_TIMEOUT_S });
  await assert.rejects(client.sendRequest("GET", "avatar"), { code: "disconnected" });
});

test("GET completes a slow download that outlasts every timeout", async (context) => {
  const timeoutS = 2;
  const chunkCount = 25;
  const server = await startHttpServer(context, async (response) => {
    for (let index = 0; index < chunkCount; index++) {
      response.write("x");
      await sleep(0.1);
    }
    response.end();
  });
  const client = new HttpClient(server.url, "token", { ...LONG_TIMEOUTS, responseS: timeoutS, readS: timeoutS });
  assert.equal(decodeText(await client.sendRequest("GET", "avatar")), "x".repeat(chunkCount));
});

test("sendRequest repeats a rejected request with a renewed token", async (context) => {
  const server = await startHttpServer(context, (response, requestIndex) => {
    if (requestIndex === 0) sendError(response, 401, "bad_token");
    else response.end();
  });
  const tokens = ["expired", "renewed"];
  await new HttpClient(server.url, () => tokens.shift()!).sendRequest("GET", "avatar");
  assert.deepEqual(server.requests.map(({ authorization }) => authorization), ["Bearer expired", "Bearer renewed"]);
});

test("sendRequest does not repeat a request with the rejected token", async (context) => {
  const server = await startHttpServer(context, (response) => sendError(response, 401, "bad_token"));
  await assert.rejects(new HttpClient(server.url, () => "expired").sendRequest("GET", "avatar"), { code: "bad_token" });
  assert.equal(server.requests.length, 1);
});

test("redeemTicket posts the ticket without a token", async (context) => {
  const server = await startHttpServer(context, (response) => response.end('{"token": "redeemed"}'));
  assert.equal(await redeemTicket(server.url, "abc"), "redeemed");
  const expectedRequest = { line: "POST /v1/tickets/redeem", authorization: undefined, body: '{"ticket":"abc"}' };
  assert.deepEqual(server.requests, [expectedRequest]);
});
