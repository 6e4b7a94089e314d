/** The claims of an access token. They are for display only: the server verifies the signature, and the SDK cannot. */
export interface TokenClaims {
  room: string;
  identity: string;
  /** The display name, which defaults to the identity. */
  name: string;
  roles: string[];
  /** The expiry, in seconds since the Unix epoch. */
  expiresAtS?: number;
}

/**
 * Read the claims of a token, without verifying it.
 *
 * @param token - A JSON Web Token.
 * @returns The claims, or undefined if `token` is malformed.
 */
export function parseTokenClaims(token: string): TokenClaims | undefined {
  try {
    const [, payloadBase64Url] = token.trim().split(".");
    const payloadBase64 = payloadBase64Url.replaceAll("-", "+").replaceAll("_", "/");
    const payload = Uint8Array.from(atob(payloadBase64), (character) => character.charCodeAt(0));
    const { room = "", sub: identity = "", name, roles, exp } = JSON.parse(new TextDecoder().decode(payload));
    return { room, identity, name: name || identity, roles: Array.isArray(roles) ? roles : [], expiresAtS: exp };
  } catch {
    return undefined;
  }
}
