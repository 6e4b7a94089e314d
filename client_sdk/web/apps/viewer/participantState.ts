/** The text that describes participants. */
import type { Participant, Room } from "../../src/index.ts";

const POSE_TIMEOUT_S = 1.5;
const MIN_TRACKED_CONFIDENCE = 0.05;
const AVATAR_QUALITY_LABELS = { placeholder: "Placeholder", provisional: "First avatar", final: "Avatar" };

/** Return whether the participant's newest pose is recent, and comes from input. */
export function isTracked({ poses, latencyS = 0 }: Participant, timeS: number): boolean {
  if (!poses.latest) return false;
  const ageS = timeS - poses.latest.timeS;
  return ageS < POSE_TIMEOUT_S + latencyS && poses.latest.confidence > MIN_TRACKED_CONFIDENCE;
}

export function describeParticipant(participant: Participant, timeS: number): string {
  const { role, recording, playback, avatar, poses, member } = participant;
  if (recording) return "Recording";
  if (playback) return "Playback";
  if (role !== "headset") return member.avatar_hash ? "Without a headset" : "Watching";
  if (!isTracked(participant, timeS)) return poses.latest ? "Tracking lost" : "Headset sends no motion yet";
  const qualityLabel = avatar?.quality ? AVATAR_QUALITY_LABELS[avatar.quality] : "Loading";
  return avatar?.shape === "fitted" ? `${qualityLabel}, fitted` : qualityLabel;
}

/** Return the recording notice, or an empty string if nobody records. */
export function describeRecording(room: Room | undefined): string {
  if (!room?.recorders.length) return "";
  const subject = room.audioRecorders.length ? "Voices and motion are" : "Motion, but no audio, is";
  const text = `${subject} being recorded by ${room.recorders.map(({ name }) => name).join(", ")}`;
  return room.connected ? text : `Last known: ${text}`;
}
