/// <reference types="webxr" preserve="true" />
/** Conversion of WebXR's hand joints and controller buttons to hand poses. */
import { EgocastError } from "../errors.ts";
import type { Expression } from "../expression/expression.ts";
import { handFromController, handFromJoints, type HandPose, type Side } from "../expression/hand.ts";
import { nowS } from "../time.ts";
import { convertXrTransform, isTracked } from "./xrTracking.ts";

/** The indices of the buttons in the "xr-standard" gamepad mapping. */
const TRIGGER_BUTTON = 0;
const GRIP_BUTTON = 1;

/**
 * Read the fingers of a WebXR frame, from tracked hands or from the trigger and grip of controllers.
 *
 * @param frame - The frame that the XR animation callback received.
 * @param space - Any reference space.
 * @returns An expression for `Room.sendExpression`, with the current time. An untracked hand is undefined.
 */
export function expressionFromXr(frame: XRFrame, space: XRReferenceSpace): Expression {
  return { timeS: nowS(), leftHand: findHand(frame, space, "left"), rightHand: findHand(frame, space, "right") };
}

function findHand(frame: XRFrame, space: XRReferenceSpace, side: Side): HandPose | undefined {
  for (const { handedness, hand, gamepad } of frame.session.inputSources) {
    if (handedness !== side) continue;
    // A tracked hand can also have a gamepad, whose first button is the pinch gesture.
    const pose = hand ? readJoints(frame, space, hand, side) : gamepad && readButtons(gamepad);
    if (pose) return pose;
  }
  return undefined;
}

function readButtons({ buttons }: Gamepad): HandPose {
  return handFromController(buttons[TRIGGER_BUTTON]?.value ?? 0, buttons[GRIP_BUTTON]?.value ?? 0);
}

function readJoints(frame: XRFrame, space: XRReferenceSpace, hand: XRHand, side: Side): HandPose | undefined {
  const positions = [];
  for (const joint of hand.values()) {
    const pose = frame.getJointPose?.(joint, space);
    if (!isTracked(pose)) return undefined;
    positions.push(convertXrTransform(pose.transform).position);
  }
  try {
    return handFromJoints(positions, side);
  } catch (error) {
    // A device can report coincident joints while it acquires a hand, which must not end the render loop.
    if (error instanceof EgocastError) return undefined;
    throw error;
  }
}
