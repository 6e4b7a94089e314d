import { Camera } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { showModalDialog } from "../../components/modalDialog.tsx";
import { formatSentence } from "../../dom.ts";
import { openMediaTrack } from "../mediaDevices.ts";

const CAMERA_CONSTRAINTS = { video: { facingMode: "user", width: { ideal: 1280 }, height: { ideal: 960 } } };
const JPEG_OPTIONS = { type: "image/jpeg", quality: 0.92 };

/** Show the camera, and return the photo that the user takes, or undefined if they cancel. */
export function takeSelfie(): Promise<Blob | undefined> {
  return showModalDialog<Blob>("Take a selfie", (closeDialog) => <SelfieCamera onClose={closeDialog} />);
}

/** The preview is mirrored, and the photo is not. The camera stops when the dialog closes. */
function SelfieCamera({ onClose }: { onClose(photo?: Blob): void }) {
  const videoRef = useRef<HTMLVideoElement>(null);
  const [isPlaying, setIsPlaying] = useState(false);
  const [errorMessage, setErrorMessage] = useState("");

  useLayoutEffect(() => {
    const video = videoRef.current!;
    const pendingTrack = openMediaTrack("camera", CAMERA_CONSTRAINTS).then(
      (track) => {
        video.srcObject = new MediaStream([track]);
        return track;
      },
      ({ message }) => setErrorMessage(formatSentence(message)),
    );
    return () => void pendingTrack.then((track) => track?.stop());
  }, []);

  async function capturePhoto(): Promise<void> {
    if (!isPlaying) return;
    const video = videoRef.current!;
    const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
    canvas.getContext("2d")!.drawImage(video, 0, 0);
    onClose(await canvas.convertToBlob(JPEG_OPTIONS));
  }

  return (
    <>
      <div class="camera-preview" hidden={Boolean(errorMessage)}>
        <video
          ref={videoRef}
          autoplay
          muted
          playsInline
          aria-label="Camera preview"
          onPlaying={() => setIsPlaying(true)}
        />
      </div>
      <p class="message error" role="alert">
        {errorMessage}
      </p>
      <p class="caption">
        Face the camera in even light, with your hair and shoulders in view. The photo is not stored.
      </p>
      <div class="dialog-actions">
        <button onClick={() => onClose()}>Cancel</button>
        <button class="primary" autofocus aria-disabled={!isPlaying} onClick={capturePhoto}>
          <Camera />
          Take photo
        </button>
      </div>
    </>
  );
}
