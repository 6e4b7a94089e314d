import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { test, type TestContext } from "node:test";
import { AvatarDownloader } from "../src/client/avatarDownloader.ts";
import { HttpClient } from "../src/client/httpClient.ts";
import { EgocastError, Participant } from "../src/index.ts";
import { createMember, decodeText, sendError, startHttpServer, waitUntil, type RequestHandler } from "./fixtures.ts";

const GLB = "avatar content";
const LONG_DELAY_S = 3600;

function createParticipant(): Participant {
  return new Participant(createMember({ avatar_hash: hash("sha256", GLB), avatar_quality: "final" }));
}

async function createDownloader(context: TestContext, handleRequest: RequestHandler, initialRetryDelayS = 0) {
  const { url, requests } = await startHttpServer(context, handleRequest);
  const events: string[] = [];
  const httpClient = new HttpClient(url, "token");
  const downloader = new AvatarDownloader({
    httpClient,
    emit: (name, ...[value]) => events.push(value instanceof EgocastError ? `${name} ${value.code}` : name),
    initialRetryDelayS,
  });
  context.after(() => downloader.cancelAllDownloads());
  return { downloader, httpClient, events, requests };
}

test("updateAvatar verifies and stores an avatar without crypto.subtle", async (context) => {
  context.mock.getter(Crypto.prototype, "subtle", () => undefined);
  const participant = createParticipant();
  const { downloader, events } = await createDownloader(context, (response) => response.end(GLB));
  await downloader.updateAvatar(participant);
  assert.deepEqual(events, ["avatar"]);
  assert.equal(decodeText(participant.avatar!.glb), GLB);
  assert.equal(participant.avatar!.quality, "final");
});

test("updateAvatar reports content with another SHA-256 once, and retries", async (context) => {
  const participant = createParticipant();
  const { downloader, events } = await createDownloader(context, (response, requestIndex) => {
    response.end(requestIndex < 2 ? "corrupt" : GLB);
  });
  await downloader.updateAvatar(participant);
  assert.deepEqual(events, ["error bad_input", "avatar"]);
  assert.equal(decodeText(participant.avatar!.glb), GLB);
});

test("updateAvatar retries after transient errors", async (context) => {
  const errorCodes = ["internal", "not_found"];
  const { downloader, events } = await createDownloader(context, (response, requestIndex) => {
    if (requestIndex < errorCodes.length) sendError(response, 500, errorCodes[requestIndex]);
    else response.end(GLB);
  });
  await downloader.updateAvatar(createParticipant());
  assert.deepEqual(events, ["avatar"]);
});

test("updateAvatar retries as soon as a new token is assigned", async (context) => {
  const handleRequest: RequestHandler = (response, requestIndex) => {
    if (requestIndex === 0) sendError(response, 401, "bad_token");
    else response.end(GLB);
  };
  const { downloader, httpClient, events, requests } = await createDownloader(context, handleRequest, LONG_DELAY_S);
  void downloader.updateAvatar(createParticipant());
  await waitUntil(() => events.length > 0);
  httpClient.token = "renewed";
  await waitUntil(() => events.includes("avatar"));
  assert.deepEqual(events, ["error bad_token", "avatar"]);
  assert.equal(requests[1].authorization, "Bearer renewed");
});

test("updateAvatar removes an outdated avatar whose successor is unavailable", async (context) => {
  const participant = createParticipant();
  const handleRequest: RequestHandler = (response, requestIndex) => {
    if (requestIndex === 0) response.end(GLB);
    else sendError(response, 401, "bad_token");
  };
  const { downloader, events } = await createDownloader(context, handleRequest, LONG_DELAY_S);
  await downloader.updateAvatar(participant);
  participant.member = createMember({ avatar_hash: hash("sha256", "placeholder") });
  void downloader.updateAvatar(participant);
  await waitUntil(() => events.length > 1);
  assert.deepEqual(events, ["avatar", "avatarRemoved", "error bad_token"]);
  assert.equal(participant.avatar, undefined);
});

test("updateAvatar removes the avatar of a roster entry without a hash", async (context) => {
  const participant = createParticipant();
  const { downloader, events } = await createDownloader(context, (response) => response.end(GLB));
  await downloader.updateAvatar(participant);
  participant.member = createMember({ avatar_hash: null });
  await downloader.updateAvatar(participant);
  assert.deepEqual(events, ["avatar", "avatarRemoved"]);
});

test("updateAvatar cancels the download of an avatar that has been replaced", async (context) => {
  const participant = createParticipant();
  const replacement = "replacement content";
  const { downloader, events, requests } = await createDownloader(context, (response, requestIndex) => {
    if (requestIndex > 0) response.end(replacement);
  });
  const stalledDownload = downloader.updateAvatar(participant);
  await waitUntil(() => requests.length > 0);
  participant.member = createMember({ avatar_hash: hash("sha256", replacement) });
  await Promise.all([stalledDownload, downloader.updateAvatar(participant)]);
  assert.deepEqual(events, ["avatar"]);
  assert.equal(decodeText(participant.avatar!.glb), replacement);
});

test("cancelDownload ends a download without an event", async (context) => {
  const participant = createParticipant();
  const { downloader, events } = await createDownloader(context, (response) => {
    downloader.cancelDownload(participant);
    response.end(GLB);
  });
  await downloader.updateAvatar(participant);
  assert.deepEqual(events, []);
});

test("concurrent and repeated calls of updateAvatar send one request", async (context) => {
  const participant = createParticipant();
  const { downloader, requests } = await createDownloader(context, (response) => response.end(GLB));
  await Promise.all([downloader.updateAvatar(participant), downloader.updateAvatar(participant)]);
  await downloader.updateAvatar(participant);
  assert.deepEqual(requests.map(({ line }) => line), [`GET /v1/avatars/${hash("sha256", GLB)}.glb`]);
});
