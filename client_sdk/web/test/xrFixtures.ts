/** Minimal implementations of the WebXR objects that the SDK reads. A fake space is its own pose. */

export function createXrPose([x, y, z]: number[], yawRad = 0, emulatedPosition = false) {
  const orientation = { x: 0, y: Math.sin(yawRad / 2), z: 0, w: Math.cos(yawRad / 2) };
  return { transform: { position: { x, y, z }, orientation }, emulatedPosition };
}

export function createXrFrame(viewerPose: object, inputSources: object[] = []): XRFrame {
  const getPose = (space: object) => space;
  const frame = { session: { inputSources }, getViewerPose: () => viewerPose, getPose, getJointPose: getPose };
  return frame as unknown as XRFrame;
}

export function createXrSpace(): XRReferenceSpace {
  return new EventTarget() as XRReferenceSpace;
}
