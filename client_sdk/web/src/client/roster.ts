import { EgocastError } from "../errors.ts";
import type { ExpressionUpdate } from "../protocol/expressionCodec.ts";
import type { Member, ServerMessage } from "../protocol/messages.ts";
import type { PoseUpdate } from "../protocol/poseCodec.ts";
import { Participant } from "./participant.ts";
import type { EmitRoomEvent } from "./roomEvents.ts";

/** The participants of a room, updated from the server's messages. It persists across connections. */
export class Roster {
  /** The participants by identity, including the local one. */
  readonly participants = new Map<string, Participant>();
  localParticipant?: Participant;
  /** The participants that the current connection has announced. */
  private readonly participantsByMemberId = new Map<number | null, Participant>();
  /** The member id in each voice slot. */
  private voiceSlots: (number | null)[] = [];
  private readonly emit: EmitRoomEvent;

  constructor(emit: EmitRoomEvent) {
    this.emit = emit;
  }

  getSpeaker(voiceSlot: number): Participant | undefined {
    return this.participantsByMemberId.get(this.voiceSlots[voiceSlot]);
  }

  /** Prepare for a new connection. Its welcome message removes the participants that it has not announced. */
  clearMemberIds(): void {
    this.participantsByMemberId.clear();
  }

  handleMessage(message: ServerMessage): void {
    switch (message.type) {
      case "member":
        return this.handleMember(message);
      case "left":
        return this.handleLeft(message.id, message.replaced);
      case "welcome":
        return this.handleWelcome(message.id);
      case "speakers":
        return this.handleSpeakers(message.slots, message.speaking);
      case "app":
        return this.handleAppMessage(message.id, message.data);
      case "muted":
        return this.emit("mutedByHost");
      case "removed":
        return this.emit("removed", message.reason);
      case "error":
        return this.emit("error", new EgocastError(message.code, message.message));
    }
  }

  handlePose(update: PoseUpdate, arrivalS: number): void {
    const participant = this.participantsByMemberId.get(update.memberId);
    if (!participant) return;
    const isNewest = participant.poses.addPose(update.pose, arrivalS);
    if (isNewest) this.emit("pose", participant, update);
  }

  handleExpression({ memberId, expression }: ExpressionUpdate): void {
    const participant = this.participantsByMemberId.get(memberId);
    if (participant?.expressions.addExpression(expression)) this.emit("expression", participant, expression);
  }

  /** A change of role is reported as a leave and a join. */
  private handleMember(member: Member): void {
    const existing = this.participants.get(member.identity);
    const isUpdate = existing?.role === member.role;
    if (existing && !isUpdate) this.removeParticipant(existing);
    const participant = isUpdate ? existing : new Participant(member);
    if (participant.member.session !== member.session) participant.expressions.clear();
    participant.member = member;
    this.participantsByMemberId.set(member.id, participant);
    this.participants.set(member.identity, participant);
    this.emit(isUpdate ? "change" : "join", participant);
  }

  private handleLeft(memberId: number, isReplaced: boolean): void {
    const participant = this.participantsByMemberId.get(memberId);
    this.participantsByMemberId.delete(memberId);
    if (participant && !isReplaced) this.removeParticipant(participant);
  }

  private handleWelcome(localMemberId: number): void {
    this.localParticipant = this.participantsByMemberId.get(localMemberId);
    for (const participant of this.participants.values()) {
      const isAnnounced = this.participantsByMemberId.get(participant.member.id) === participant;
      if (!isAnnounced) this.removeParticipant(participant);
    }
  }

  private handleSpeakers(voiceSlots: (number | null)[], speakingMemberIds: number[]): void {
    this.voiceSlots = voiceSlots;
    for (const participant of this.participantsByMemberId.values()) {
      const isSpeaking = speakingMemberIds.includes(participant.member.id);
      if (participant.speaking === isSpeaking) continue;
      participant.speaking = isSpeaking;
      this.emit("speaking", participant);
    }
  }

  private handleAppMessage(senderMemberId: number, data: string | Uint8Array): void {
    const sender = this.participantsByMemberId.get(senderMemberId);
    if (sender) this.emit("message", sender, data);
  }

  private removeParticipant(participant: Participant): void {
    this.participants.delete(participant.identity);
    this.emit("leave", participant);
  }
}
