/// <reference types="webxr" preserve="true" />
import type { Room } from "../client/room.ts";
import type { Expression } from "../expression/expression.ts";
import { addVectors, computeYaw, multiplyQuaternions, rotateVector } from "../math.ts";
import type { Placement } from "../protocol/messages.ts";
import { expressionFromXr } from "./xrHands.ts";
import { convertXrTransform, trackingFromXr } from "./xrTracking.ts";

/** After a reset, a head within these limits of the new origin means that the user has recentered the view. */
const MAX_RECENTERED_DISTANCE_M = 0.15;
const MAX_RECENTERED_YAW_RAD = 0.2;

type InputSink = Pick<Room, "sendTracking" | "sendExpression">;

/**
 * Sends the input of one WebXR session to a room, and handles the `reset` event of its reference space.
 *
 * When the user recenters the view, they return to their `place`. When the device moves the origin for another reason,
 * such as relocalization, `offset` cancels the movement, so that neither the view nor the body jumps.
 */
export class XrSender {
  /** The transform from the reference space to the participant's tracking space. Pass it to `Crowd.seat`. */
  offset = createIdentityPlacement();

  private readonly room: InputSink;
  private space?: XRReferenceSpace;
  private isResetPending = false;

  /** @param room - A room in which the local participant has a body. */
  constructor(room: InputSink) {
    this.room = room;
  }

  /**
   * Send the head, the wrists and the fingers of one frame. Call it in each frame, before `Crowd.seat`.
   *
   * @param frame - The frame that the XR animation callback received.
   * @param space - A reference space whose floor is at y = 0, such as "local-floor".
   * @param faceInput - The face and the gaze, if the application can read them. WebXR has no standard API for either.
   */
  update(frame: XRFrame, space: XRReferenceSpace, faceInput?: Pick<Expression, "face" | "gaze">): void {
    this.setSpace(space);
    const { timeS, head, leftWrist, rightWrist } = trackingFromXr(frame, space);
    if (this.isResetPending && head) {
      this.isResetPending = false;
      if (isAtOrigin(head)) this.offset = createIdentityPlacement();
    }
    this.room.sendTracking({
      timeS,
      head: head && composePlacements(this.offset, head),
      leftWrist: leftWrist && composePlacements(this.offset, leftWrist),
      rightWrist: rightWrist && composePlacements(this.offset, rightWrist),
    });
    this.room.sendExpression({ ...expressionFromXr(frame, space), ...faceInput, timeS });
  }

  private setSpace(space: XRReferenceSpace): void {
    if (space === this.space) return;
    this.space?.removeEventListener("reset", this.handleReset);
    space.addEventListener("reset", this.handleReset);
    this.space = space;
  }

  /** `transform` is the new origin in the previous coordinates. It is absent if the device cannot relate the two. */
  private readonly handleReset = (event: Event): void => {
    const { transform } = event as XRReferenceSpaceEvent;
    this.isResetPending = true;
    if (!transform) return;
    const { position, orientationXyzw } = composePlacements(this.offset, convertXrTransform(transform));
    // A vertical movement corrects the height of the floor, which must remain at y = 0.
    this.offset = { position: position.with(1, 0), orientationXyzw };
  };
}

function createIdentityPlacement(): Required<Placement> {
  return { position: [0, 0, 0], orientationXyzw: [0, 0, 0, 1] };
}

/** Express `child`, which is relative to `parent`, in the frame of `parent`'s own coordinates. */
function composePlacements(parent: Required<Placement>, child: Required<Placement>): Required<Placement> {
  return {
    position: addVectors(parent.position, rotateVector(parent.orientationXyzw, child.position)),
    orientationXyzw: multiplyQuaternions(parent.orientationXyzw, child.orientationXyzw),
  };
}

function isAtOrigin(head: Required<Placement>): boolean {
  const [x, , z] = head.position;
  const isNear = Math.hypot(x, z) < MAX_RECENTERED_DISTANCE_M;
  return isNear && Math.abs(computeYaw(head.orientationXyzw)) < MAX_RECENTERED_YAW_RAD;
}
