/** The credentials of a page: a ticket or a token from a link, and the token that the tab stores. */
import { EgocastError, redeemTicket } from "../src/index.ts";
import { getServerUrl } from "./dom.ts";

export interface Credential {
  ticket?: string;
  /** It is undefined until `ticket` has been redeemed. */
  token?: string;
}

const AUTHORIZATION_ERROR_CODES = ["bad_token", "not_granted"];

/** Return the credential in the fragment of a link. The link may be surrounded by other text. */
function parseLink(text: string): Credential | undefined {
  const match = /[#&](ticket|token)=([\w.~-]+)/.exec(text);
  return match ? { [match[1]]: match[2] } : undefined;
}

/** Parse a pasted link or token. Quotes around a token, and line breaks within it, are ignored. */
export function parsePastedCredential(text: string): Credential {
  return parseLink(text) ?? { token: text.replace(/[\s"']/g, "") };
}

/** Return the credential in the page's URL, and remove it from the address bar and from the tab's history. */
export function popUrlCredential(): Credential | undefined {
  const credential = parseLink(location.hash);
  history.replaceState(null, "", location.pathname + location.search);
  return credential;
}

/** Return the credential that this tab has stored for this page. It survives a reload, also a failed one. */
export function loadCredential(): Credential | undefined {
  return JSON.parse(sessionStorage.getItem(getStorageKey()) ?? "null") ?? undefined;
}

/** Store `credential` for this tab, unless it is the stored ticket again, which cannot be redeemed twice. */
export function storeCredential(credential: Credential): void {
  const isStoredTicket = credential.ticket && credential.ticket === loadCredential()?.ticket;
  if (!isStoredTicket) sessionStorage.setItem(getStorageKey(), JSON.stringify(credential));
}

export function clearCredential(): void {
  sessionStorage.removeItem(getStorageKey());
}

/**
 * Return the token of the stored credential. A ticket is redeemed at the first call.
 *
 * @throws {@link EgocastError} "bad_token" if the ticket is not valid, and "disconnected" without a connection.
 */
export async function resolveToken(): Promise<string> {
  const { ticket, token } = loadCredential() ?? {};
  if (token || !ticket) return token ?? "";
  const redeemedToken = await redeemTicket(getServerUrl(), ticket);
  const isStillStored = loadCredential()?.ticket === ticket;
  if (isStillStored) sessionStorage.setItem(getStorageKey(), JSON.stringify({ ticket, token: redeemedToken }));
  return redeemedToken;
}

export function isAuthorizationError(error: unknown): boolean {
  return error instanceof EgocastError && AUTHORIZATION_ERROR_CODES.includes(error.code);
}

function getStorageKey(): string {
  return `egocast.credential:${location.pathname}`;
}
