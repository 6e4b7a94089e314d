import { EgocastError } from "../errors.ts";
import { fetchWithTimeouts, uploadWithProgress, type HttpRequest, type UploadOptions } from "./httpTransport.ts";
import { TokenProvider, type TokenCallback } from "./tokenProvider.ts";

const FAILOVER_CODES = ["disconnected", "full"];
const MIN_FAILURE_STATUS = 300;
const PRINTABLE_ASCII = /^[!-~]+$/;

/** The timeouts of a request, in seconds. */
export interface HttpTimeouts {
  /** Until the response headers arrive. */
  responseS: number;
  /** Until the response headers arrive, if there is another URL to try. */
  failoverS: number;
  /** Until the response headers arrive, if the request uploads a file. */
  uploadS: number;
  /** Between two chunks of the response body. The total is unlimited, because a download may be slow. */
  readS: number;
}

const DEFAULT_TIMEOUTS: HttpTimeouts = { responseS: 20, failoverS: 5, uploadS: 180, readS: 20 };

/** A client of the HTTP API, with failover between the nodes of one service. */
export class HttpClient {
  readonly tokenProvider: TokenProvider;
  private urls: string[];
  private readonly timeouts: HttpTimeouts;

  /** `urls` are the base URLs of the nodes in order of priority, as an array or separated by commas. */
  constructor(urls: string | string[], token: string | TokenCallback, timeouts = DEFAULT_TIMEOUTS) {
    const urlList = typeof urls === "string" ? urls.split(",") : urls;
    if (!urlList.length) throw new EgocastError("bad_input", "the list of server URLs is empty");
    this.urls = urlList.map((url) => url.trim().replace(/\/$/, ""));
    this.tokenProvider = new TokenProvider(token);
    this.timeouts = timeouts;
  }

  /** The current access token. Assign a new token, or a callback that returns one. */
  get token(): string {
    return this.tokenProvider.token;
  }

  set token(token: string | TokenCallback) {
    this.tokenProvider.setToken(token);
  }

  /** The base URL that is tried first. */
  get url(): string {
    return this.urls[0];
  }

  /** Try `url` last in later requests. */
  deprioritizeUrl(url: string): void {
    const otherUrls = this.urls.filter((other) => other !== url);
    this.urls = [...otherUrls, url];
  }

  /**
   * Send a request to the first node that is reachable and has capacity.
   * If the token is rejected and a different one is available, the request is repeated once with that token.
   *
   * @param method - The HTTP method.
   * @param path - The path after `/v1/`.
   * @param body - A file to upload, or an object to send as JSON.
   * @param options - A progress listener and an abort signal.
   * @returns The body of the successful response.
   * @throws {@link EgocastError} with the server's code, or "disconnected" after a network failure or a timeout.
   */
  async sendRequest(method: string, path: string, body?: Blob | object, options?: UploadOptions): Promise<ArrayBuffer> {
    const request = { ...options, ...createRequest(method, body) };
    const token = await this.tokenProvider.getToken();
    try {
      return await this.sendWithFailover(path, addAuthorization(request, token));
    } catch (error) {
      if ((error as EgocastError).code !== "bad_token") throw error;
      const newToken = await this.tokenProvider.getToken(token);
      if (newToken === token) throw error;
      return this.sendWithFailover(path, addAuthorization(request, newToken));
    }
  }

  /** Send a request as `sendRequest` does, and parse the response as JSON. */
  async requestJson<Result>(method: string, path: string, body?: object): Promise<Result> {
    return parseJson(await this.sendRequest(method, path, body));
  }

  /** Send a request without a token, and parse the response as JSON. */
  async requestJsonAnonymously<Result>(method: string, path: string, body?: object): Promise<Result> {
    return parseJson(await this.sendWithFailover(path, createRequest(method, body)));
  }

  private async sendWithFailover(path: string, request: HttpRequest): Promise<ArrayBuffer> {
    const { urls } = this;
    for (const url of urls.slice(0, -1)) {
      try {
        return await this.sendToNode(url, path, request, this.timeouts.failoverS);
      } catch (error) {
        if (!FAILOVER_CODES.includes((error as EgocastError).code)) throw error;
        this.deprioritizeUrl(url);
      }
    }
    return this.sendToNode(urls[urls.length - 1], path, request, this.timeouts.responseS);
  }

  private async sendToNode(url: string, path: string, request: HttpRequest, responseTimeoutS: number) {
    const requestUrl = `${url}/v1/${path}`;
    const timeoutS = request.body instanceof Blob ? this.timeouts.uploadS : responseTimeoutS;
    const exchange = request.onProgress
      ? uploadWithProgress(requestUrl, request, timeoutS)
      : fetchWithTimeouts(requestUrl, request, timeoutS, this.timeouts.readS);
    const { status, content } = await exchange.catch(() => {
      request.signal?.throwIfAborted();
      throw new EgocastError("disconnected", `cannot reach ${url}`);
    });
    if (status >= MIN_FAILURE_STATUS) throw parseErrorResponse(url, status, content);
    return content;
  }
}

/**
 * Exchange the ticket of a link for its token. A ticket can be redeemed only once.
 *
 * @param url - The server's base URL, or several, as for `Room`.
 * @param ticket - The value of `ticket` in the link's fragment.
 * @returns An access token, or an operator token if the ticket was issued for one.
 * @throws {@link EgocastError} "bad_token" if the ticket is used, expired or unknown, or "disconnected".
 */
export async function redeemTicket(url: string | string[], ticket: string): Promise<string> {
  const httpClient = new HttpClient(url, "");
  const { token } = await httpClient.requestJsonAnonymously<{ token: string }>("POST", "tickets/redeem", { ticket });
  return token;
}

function createRequest(method: string, body: Blob | object | undefined): HttpRequest {
  if (body instanceof Blob) return { method, headers: { "Content-Type": "application/octet-stream" }, body };
  return { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
}

function addAuthorization(request: HttpRequest, token: string): HttpRequest {
  const trimmedToken = token.trim();
  if (!PRINTABLE_ASCII.test(trimmedToken)) {
    throw new EgocastError("bad_token", "the token is empty or malformed; create one with `egocast token`");
  }
  return { ...request, headers: { ...request.headers, Authorization: `Bearer ${trimmedToken}` } };
}

function parseJson<Result>(content: ArrayBuffer): Result {
  return JSON.parse(new TextDecoder().decode(content));
}

/** A response without the API's error object comes from a proxy, and counts as a network failure. */
function parseErrorResponse(url: string, status: number, content: ArrayBuffer): EgocastError {
  const defaultMessage = `${url} responded with HTTP status ${status}`;
  try {
    const { code, message } = parseJson<{ code?: string; message?: string }>(content);
    return new EgocastError(code ?? "disconnected", message ?? defaultMessage);
  } catch {
    return new EgocastError("disconnected", defaultMessage);
  }
}
