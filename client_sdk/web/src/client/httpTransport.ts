/** One HTTP exchange with one node, with timeouts and upload progress. */
import { MILLISECONDS_PER_SECOND, startTimer } from "../time.ts";

/** The options of a file upload. */
export interface UploadOptions {
  /** Receives the fraction of the file that has been sent. At 1, the server starts to process the file. */
  onProgress?(fraction: number): void;
  /** Cancels the upload, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface HttpRequest extends UploadOptions {
  method: string;
  headers: Record<string, string>;
  body?: Blob | string;
}

export interface HttpResponse {
  status: number;
  content: ArrayBuffer;
}

/** Fetch a whole response. Abort if its headers take `responseTimeoutS`, or its body stalls for `readTimeoutS`. */
export async function fetchWithTimeouts(
  url: string,
  request: HttpRequest,
  responseTimeoutS: number,
  readTimeoutS: number,
): Promise<HttpResponse> {
  const { method, headers, body } = request;
  const controller = new AbortController();
  const abortRequest = () => controller.abort();
  const signal = request.signal ? AbortSignal.any([controller.signal, request.signal]) : controller.signal;
  let cancelTimer = startTimer(responseTimeoutS, abortRequest);
  try {
    const response = await fetch(url, { method, headers, body, signal });
    const reader = response.body?.getReader();
    const chunks = [];
    while (reader) {
      cancelTimer();
      cancelTimer = startTimer(readTimeoutS, abortRequest);
      const { done, value } = await reader.read();
      if (done) break;
      chunks.push(value);
    }
    return { status: response.status, content: await new Blob(chunks).arrayBuffer() };
  } finally {
    cancelTimer();
  }
}

/** Send a request with `XMLHttpRequest`, because `fetch` does not report the progress of an upload. */
export async function uploadWithProgress(url: string, request: HttpRequest, timeoutS: number): Promise<HttpResponse> {
  const { method, headers, body, onProgress, signal } = request;
  signal?.throwIfAborted();
  const exchange = new XMLHttpRequest();
  exchange.open(method, url);
  exchange.responseType = "arraybuffer";
  exchange.timeout = timeoutS * MILLISECONDS_PER_SECOND;
  for (const [name, value] of Object.entries(headers)) exchange.setRequestHeader(name, value);
  exchange.upload.onprogress = ({ loaded, total }) => onProgress?.(total ? loaded / total : 1);
  const abortRequest = () => exchange.abort();
  signal?.addEventListener("abort", abortRequest);
  const completion = new Promise((resolve) => exchange.addEventListener("loadend", resolve));
  exchange.send(body);
  await completion;
  signal?.removeEventListener("abort", abortRequest);
  if (!exchange.status) throw new Error(`the upload to ${url} received no response`);
  return { status: exchange.status, content: exchange.response };
}
