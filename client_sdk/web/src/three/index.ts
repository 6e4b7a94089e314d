export { AvatarAnimator, type AnimationInput } from "./avatarAnimator.ts";
export { THIRD_PERSON_LAYER } from "./firstPersonView.ts";
export { Crowd } from "./roomAvatars.ts";
export { SpatialVoices } from "./spatialAudio.ts";
export { ThreeAvatar } from "./threeAvatar.ts";
