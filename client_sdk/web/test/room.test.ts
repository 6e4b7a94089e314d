/** The methods of `Room` that need no WebRTC connection. The browser tests cover the others. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Room } from "../src/index.ts";
import { createToken, startHttpServer, waitUntil } from "./fixtures.ts";

const UNUSED_URL = "http://127.0.0.1:0";
const HTTP_CASES: { call: (room: Room) => Promise<unknown>; line: string; body: string }[] = [
  { call: (room) => room.rebuildAvatar(), line: "POST /v1/avatar/rebuild", body: "" },
  { call: (room) => room.deleteAvatar(), line: "DELETE /v1/avatar", body: "" },
  { call: (room) => room.showPlaceholder(), line: "PUT /v1/avatar/placeholder", body: '{"enabled":true}' },
  { call: (room) => room.showPlaceholder(false), line: "PUT /v1/avatar/placeholder", body: '{"enabled":false}' },
  { call: (room) => room.moveTo([1, 0, 2, 3]), line: "PUT /v1/place", body: '{"place":[1,0,2,3]}' },
  { call: (room) => room.setMetadata("away"), line: "PUT /v1/participant/metadata", body: '{"metadata":"away"}' },
  { call: (room) => room.muteParticipant("a&b"), line: "PUT /v1/participant/mute?identity=a%26b", body: "" },
  { call: (room) => room.removeParticipant("a#b"), line: "DELETE /v1/participant?identity=a%23b", body: "" },
  { call: (room) => room.endRoom(), line: "DELETE /v1/room", body: "" },
  { call: (room) => room.getAvatarStatus(), line: "GET /v1/avatar", body: "" },
  { call: (room) => room.getAppearance(), line: "GET /v1/avatar/appearance", body: "" },
  { call: (room) => room.getCatalog(), line: "GET /v1/avatar/catalog", body: "" },
  { call: (room) => room.updateAppearance({ hair: null }), line: "PATCH /v1/avatar/appearance", body: '{"hair":null}' },
  { call: (room) => room.uploadAvatarFile(new Blob(["vrm"])), line: "PUT /v1/avatar/file", body: "vrm" },
  {
    call: (room) => room.uploadPhoto(new Blob(["jpeg"]), 1.8),
    line: "PUT /v1/avatar/photo?height_m=1.8",
    body: "jpeg",
  },
  {
    call: (room) => room.setPlace("guest", [1, 0, 2, 3]),
    line: "PUT /v1/place",
    body: '{"identity":"guest","place":[1,0,2,3]}',
  },
];

for (const { call, line, body } of HTTP_CASES) {
  test(`Room sends ${line} ${body} with the renewed token`, async (context) => {
    const server = await startHttpServer(context, (response) => response.end("{}"));
    const room = new Room(server.url, "expired");
    room.api.token = "renewed";
    await call(room);
    assert.deepEqual(server.requests, [{ line, authorization: "Bearer renewed", body }]);
  });
}

test("close emits one event without a cause", () => {
  const causes: unknown[] = [];
  const room = new Room(UNUSED_URL, "token").on("close", (cause) => causes.push(cause));
  room.close();
  room.close();
  assert.deepEqual(causes, [undefined]);
  assert.equal(room.closed, true);
});

test("connect rejects after close", async () => {
  const room = new Room(UNUSED_URL, "token");
  room.close();
  await assert.rejects(room.connect(), { code: "disconnected", message: /already been used/ });
});

test("sendMessage throws without a connection", () => {
  assert.throws(() => new Room(UNUSED_URL, "token").sendMessage("data"), { code: "disconnected" });
});

test("setMicrophone rejects without the voice option", async () => {
  await assert.rejects(new Room(UNUSED_URL, "token").setMicrophone(null), { code: "bad_input" });
});

function createTrack(kind = "audio") {
  return Object.assign(new EventTarget(), { kind, readyState: "live" }) as MediaStreamTrack & { readyState: string };
}

function createSpeakingRoom(): Room {
  return new Room(UNUSED_URL, async () => createToken({ roles: ["headset"] }), { voice: true });
}

test("setMicrophone rejects without a role that permits speaking", async () => {
  const room = new Room(UNUSED_URL, createToken({ roles: ["viewer"] }), { voice: true });
  await assert.rejects(room.setMicrophone(createTrack()), { code: "not_granted" });
  assert.equal(room.muted, true);
});

for (const track of [createTrack("video"), Object.assign(createTrack(), { readyState: "ended" })]) {
  test(`setMicrophone rejects a track that is ${track.readyState} ${track.kind}`, async () => {
    await assert.rejects(createSpeakingRoom().setMicrophone(track), { code: "bad_input" });
  });
}

for (const hasEndedEvent of [true, false]) {
  test(`Room reports a microphone that ends ${hasEndedEvent ? "with" : "without"} an event`, async () => {
    let eventCount = 0;
    const room = createSpeakingRoom().on("microphoneEnded", () => eventCount++);
    const track = createTrack();
    await room.setMicrophone(track);
    assert.equal(room.muted, false);
    Object.assign(track, { readyState: "ended" });
    if (hasEndedEvent) track.dispatchEvent(new Event("ended"));
    else await waitUntil(() => eventCount > 0);
    assert.deepEqual([eventCount, room.muted, room.microphone], [1, true, null]);
  });
}

test("uploadPhoto rejects with the reason of its abort signal", async (context) => {
  const controller = new AbortController();
  const server = await startHttpServer(context, () => controller.abort());
  const upload = new Room(server.url, "token").uploadPhoto(new Blob(["jpeg"]), 1.8, { signal: controller.signal });
  await assert.rejects(upload, { name: "AbortError" });
});
