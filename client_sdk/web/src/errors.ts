const RETRYABLE_CODES = ["disconnected", "full", "internal"];

/** The error type of the SDK. */
export class EgocastError extends Error {
  override name = "EgocastError";
  /** An error code of the protocol, such as "bad_token", "full", "replaced" or "disconnected". */
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Return whether the operation that failed with `error` may succeed later without any change by the caller. */
export function isRetryable(error: EgocastError): boolean {
  return RETRYABLE_CODES.includes(error.code);
}
