// Reading QR codes from the phone's rear camera.

import { useEffect, useRef, useState } from "preact/hooks";
import { decodeQR } from "qr/decode.js";

const LOOK_EVERY_MS = 120;
/** A code counts again only once it has been out of sight this long, or the passenger would be "already used". */
const OUT_OF_SIGHT_MS = 3_000;
/** Enough for the densest signed ticket at half the picture's height. */
const WANTED: MediaStreamConstraints = { video: { facingMode: "environment", width: 1280, height: 720 } };

const TROUBLES: Record<string, string> = {
  NotAllowedError: "This site may not use the camera. Allow it in the browser's settings, or type the code.",
  NotFoundError: "This device has no camera. Type the code.",
};

function codeIn(video: HTMLVideoElement, canvas: CanvasRenderingContext2D): string | undefined {
  const { videoWidth: width, videoHeight: height } = video;
  if (width === 0) return undefined;
  Object.assign(canvas.canvas, { width, height });
  canvas.drawImage(video, 0, 0);
  try {
    return decodeQR(canvas.getImageData(0, 0, width, height));
  } catch {
    // That is how the decoder says that the picture has no code.
    return undefined;
  }
}

/** `onRead` answers false if it is busy, and is then offered the code again. */
export function Camera({ onRead }: { onRead(text: string): boolean }) {
  const video = useRef<HTMLVideoElement>(null);
  const latest = useRef(onRead);
  latest.current = onRead;
  const [trouble, setTrouble] = useState<string>();

  useEffect(() => {
    // A page that is served over plain http has no `mediaDevices`, which then fails like any other cause.
    const opening = Promise.resolve().then(() => navigator.mediaDevices.getUserMedia(WANTED));
    opening.then(
      (stream) => video.current && Object.assign(video.current, { srcObject: stream }),
      (error: Error) => setTrouble(TROUBLES[error.name] ?? "The camera could not be started. Type the code."),
    );

    const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    let last = { text: "", seenAt: 0 };
    const timer = setInterval(() => {
      const text = video.current && canvas && codeIn(video.current, canvas);
      if (!text) return;
      const isStillThere = text === last.text && performance.now() - last.seenAt < OUT_OF_SIGHT_MS;
      if (isStillThere || latest.current(text)) last = { text, seenAt: performance.now() };
    }, LOOK_EVERY_MS);

    return () => {
      clearInterval(timer);
      opening.then(
        (stream) => {
          for (const track of stream.getTracks()) track.stop();
        },
        () => undefined,
      );
    };
  }, []);

  if (trouble) {
    return (
      <p class="notice bad" role="alert">
        {trouble}
      </p>
    );
  }
  return <video ref={video} class="camera" aria-label="The camera's view" autoPlay muted playsInline />;
}
