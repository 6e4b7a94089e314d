/**
 * Open a microphone or a camera.
 *
 * @throws An `Error` whose message names the cause and the remedy.
 */
export async function openMediaTrack(
  device: "microphone" | "camera",
  constraints: MediaStreamConstraints,
): Promise<MediaStreamTrack> {
  if (!navigator.mediaDevices) throw new Error(`the ${device} requires a page on HTTPS or localhost`);
  try {
    const stream = await navigator.mediaDevices.getUserMedia(constraints);
    return stream.getTracks()[0];
  } catch (cause) {
    const messagesByName: Record<string, string> = {
      NotAllowedError: `the ${device} is blocked; allow it in the browser's site settings, and try again`,
      NotFoundError: `no ${device} was found; connect one, and try again`,
      NotReadableError: `the ${device} could not be started; close other programs that use it, and try again`,
    };
    const { name, message } = cause as Error;
    throw new Error(messagesByName[name] ?? `the ${device} could not be opened: ${message}`, { cause });
  }
}
