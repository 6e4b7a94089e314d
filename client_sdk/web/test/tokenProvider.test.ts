import assert from "node:assert/strict";
import { test } from "node:test";
import { TokenProvider } from "../src/client/tokenProvider.ts";
import { EgocastError, parseTokenClaims, type TokenCallback } from "../src/index.ts";
import { createToken } from "./fixtures.ts";

const SHORT_TIMEOUT_S = 0.05;
const FAILING_CALLBACKS: Record<string, { callback: TokenCallback; code: string }> = {
  "throws a TypeError": { callback: () => Promise.reject(new TypeError("fetch failed")), code: "disconnected" },
  "throws an EgocastError": { callback: () => Promise.reject(new EgocastError("bad_token", "")), code: "bad_token" },
  "never returns": { callback: () => new Promise(() => {}), code: "disconnected" },
  "returns an object": { callback: () => ({}) as string, code: "bad_token" },
};

test("concurrent calls of getToken share one renewal", async () => {
  let callCount = 0;
  const provider = new TokenProvider(async () => `token ${++callCount}`);
  const rejectedToken = await provider.getToken();
  const tokens = await Promise.all([provider.getToken(rejectedToken), provider.getToken(rejectedToken)]);
  assert.deepEqual([...tokens, await provider.getToken(rejectedToken)], ["token 2", "token 2", "token 2"]);
});

for (const [description, { callback, code }] of Object.entries(FAILING_CALLBACKS)) {
  test(`getToken rejects with ${code} if the callback ${description}`, async () => {
    await assert.rejects(new TokenProvider(callback, SHORT_TIMEOUT_S).getToken(), { code });
  });
}

test("parseTokenClaims decodes UTF-8 claims", () => {
  const token = createToken({ room: "غرفة", sub: "u42", name: "Åsa?>", roles: ["host"], exp: 5 });
  const claims = parseTokenClaims(token);
  assert.deepEqual(claims, { room: "غرفة", identity: "u42", name: "Åsa?>", roles: ["host"], expiresAtS: 5 });
});

test("parseTokenClaims returns undefined for a malformed token", () => {
  assert.equal(parseTokenClaims("not a token"), undefined);
});
