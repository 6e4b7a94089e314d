export { JOINT_COUNT, type Pose } from "./body/pose.ts";
export { redeemTicket } from "./client/httpClient.ts";
export type { UploadOptions } from "./client/httpTransport.ts";
export { Participant, type AvatarFile } from "./client/participant.ts";
export { Room, type Voice } from "./client/room.ts";
export type { RoomEvents } from "./client/roomEvents.ts";
export type { RoomOptions } from "./client/roomOptions.ts";
export { parseTokenClaims, type TokenClaims } from "./client/tokenClaims.ts";
export type { TokenCallback } from "./client/tokenProvider.ts";
export { EgocastError } from "./errors.ts";
export type { Expression } from "./expression/expression.ts";
export {
  BLEND_SHAPE_NAMES,
  faceFromArkit,
  faceFromOpenXr,
  gazeFromDirection,
  type BlendShapeName,
  type Gaze,
} from "./expression/face.ts";
export { handFromController, handFromJoints, type HandPose, type Side } from "./expression/hand.ts";
export { HandSkeleton } from "./expression/handRetargeting.ts";
export { VISEME_NAMES } from "./expression/visemeEstimator.ts";
export { VoiceAnalyzer } from "./expression/voiceAnalyzer.ts";
export type { Appearance, AppearancePatch, AvatarStatus, Catalog, CatalogField } from "./protocol/appearance.ts";
export { decodeExpressions, encodeExpression, type ExpressionUpdate } from "./protocol/expressionCodec.ts";
export type { Member, Place, Placement, RemovalReason, Tracking } from "./protocol/messages.ts";
export { decodePoses, encodePose, POSE_BYTES, type PoseUpdate } from "./protocol/poseCodec.ts";
export { nowS } from "./time.ts";
export { expressionFromXr } from "./xr/xrHands.ts";
export { XrSender } from "./xr/xrSender.ts";
export { trackingFromXr, wristFromGrip } from "./xr/xrTracking.ts";
