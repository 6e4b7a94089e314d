/** DOM functions that both pages use. */

/** Return the base URL of the server that serves this page, including the path prefix of a reverse proxy. */
export function getServerUrl(): string {
  return new URL(".", location.href).href;
}

/** Return an API's error `message` as a sentence, with an initial capital and a final period. */
export function formatSentence(message: string): string {
  const text = message.charAt(0).toUpperCase() + message.slice(1);
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}
