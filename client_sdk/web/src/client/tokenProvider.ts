import { EgocastError } from "../errors.ts";
import { startTimer } from "../time.ts";

/** Returns a new access token. */
export type TokenCallback = () => string | Promise<string>;

const DEFAULT_CALLBACK_TIMEOUT_S = 20;

/** Caches a token, and calls a callback for the first one and after each rejection. */
export class TokenProvider {
  /** The cached token, or "" before the callback's first call. */
  token = "";
  private callback?: TokenCallback;
  private pendingRenewal?: Promise<string>;
  private assignment = Promise.withResolvers<void>();
  private readonly callbackTimeoutS: number;

  constructor(token: string | TokenCallback, callbackTimeoutS = DEFAULT_CALLBACK_TIMEOUT_S) {
    this.callbackTimeoutS = callbackTimeoutS;
    this.setToken(token);
  }

  /** Resolves at the next call of `setToken`. */
  get nextAssignment(): Promise<void> {
    return this.assignment.promise;
  }

  /** Replace the cached token or the callback. */
  setToken(token: string | TokenCallback): void {
    if (typeof token === "function") {
      this.callback = token;
      this.token = "";
    } else {
      this.token = token;
    }
    this.assignment.resolve();
    this.assignment = Promise.withResolvers();
  }

  /**
   * Return the cached token, after renewing it if it is missing or is `rejectedToken`.
   * Concurrent requests share one renewal. Without a callback, the result may be `rejectedToken`.
   *
   * @throws {@link EgocastError} "disconnected" if the callback times out, or throws another type of error.
   */
  async getToken(rejectedToken = ""): Promise<string> {
    const isUsable = this.token !== "" && this.token !== rejectedToken;
    if (isUsable || !this.callback) return this.token;
    this.pendingRenewal ??= this.renewToken(this.callback).finally(() => (this.pendingRenewal = undefined));
    return this.pendingRenewal;
  }

  private async renewToken(callback: TokenCallback): Promise<string> {
    const timeout = Promise.withResolvers<never>();
    const timeoutS = this.callbackTimeoutS;
    const cancelTimer = startTimer(timeoutS, () => timeout.reject(`no result in ${timeoutS} s`));
    let token: unknown;
    try {
      token = await Promise.race([callback(), timeout.promise]);
    } catch (error) {
      if (error instanceof EgocastError) throw error;
      // The application's backend may be unreachable for the same reason as the server, so this is retryable.
      throw new EgocastError("disconnected", `the token callback failed: ${error}`);
    } finally {
      cancelTimer();
    }
    if (typeof token !== "string") {
      throw new EgocastError("bad_token", `the token callback returned ${typeof token}; it must return a string`);
    }
    this.token = token;
    return token;
  }
}
