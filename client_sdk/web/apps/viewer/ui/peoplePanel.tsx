import { AudioLines, MicOff, UserX } from "lucide-preact";
import { nowS, type Participant, type Room } from "../../../src/index.ts";
import { MILLISECONDS_PER_SECOND } from "../../../src/time.ts";
import { IconButton } from "../../components/iconButton.tsx";
import { confirmAction } from "../../components/modalDialog.tsx";
import type { MeetingSession } from "../meetingSession.ts";
import { describeParticipant, isTracked } from "../participantState.ts";
import { Panel } from "./panel.tsx";

const WARNING_LATENCY_MS = 80;
const ERROR_LATENCY_MS = 200;
const HUE_STEP_DEG = 137;
const GRAPHEME_SEGMENTER = new Intl.Segmenter();

interface Props {
  session: MeetingSession;
  room: Room;
}

/** The participants, the local one first, with the host's controls. */
export function PeoplePanel({ session, room, isHidden, onClose }: Props & { isHidden: boolean; onClose(): void }) {
  const participants = [...room.participants.values()].sort((a, b) => Number(b === room.me) - Number(a === room.me));

  async function endMeeting(): Promise<void> {
    const isConfirmed = await confirmAction(
      "End the meeting?",
      "Everyone will be disconnected, including you.",
      "End meeting",
    );
    if (isConfirmed) await room.endRoom();
  }

  return (
    <Panel title="People" isHidden={isHidden} onClose={onClose}>
      <ul id="people" class="panel-body" tabIndex={0} aria-label="Participants">
        {participants.map((participant) => (
          <ParticipantRow key={participant.identity} {...{ session, room, participant }} />
        ))}
      </ul>
      {session.hasRole("host") && (
        <div class="panel-footer">
          <button class="destructive" disabled={!room.connected} onClick={() => session.runAction(endMeeting)}>
            End meeting for everyone
          </button>
        </div>
      )}
    </Panel>
  );
}

/** Without a connection, the row shows nothing that may have changed since. */
function ParticipantRow({ session, room, participant }: Props & { participant: Participant }) {
  const { name, identity } = participant;
  const isLocal = participant === room.me;
  const isSpeaking = room.connected && participant.speaking;
  const canModerate = room.connected && session.hasRole("host") && !isLocal;

  async function removeParticipant(): Promise<void> {
    const description = (
      <>
        <bdi>{name}</bdi> will be disconnected, and will need a new link to return.
      </>
    );
    if (await confirmAction("Remove this person?", description, "Remove")) await room.removeParticipant(identity);
  }

  return (
    <li class={isSpeaking ? "speaking" : undefined}>
      <span
        class="initial"
        aria-hidden="true"
        data-initial={getInitial(name)}
        style={{ "--hue": computeHueDeg(identity) }}
      />
      <div class="details">
        <div class="name-line">
          <bdi class="name" title={name}>
            {name}
          </bdi>
          {isLocal && <span class="local-mark">You</span>}
        </div>
        <div class="caption">
          <span class="state">
            {room.connected ? describeParticipant(participant, nowS()) : "Unknown while you are offline"}
          </span>
          {room.connected && <Latency participant={participant} />}
        </div>
      </div>
      {room.connected && <VoiceState participant={participant} />}
      {canModerate && !participant.muted && (
        <button
          class="mute"
          aria-label={`Mute ${name}`}
          onClick={() => session.runAction(() => room.muteParticipant(identity))}
        >
          Mute
        </button>
      )}
      {canModerate && (
        <IconButton icon={UserX} label={`Remove ${name}`} onClick={() => session.runAction(removeParticipant)} />
      )}
    </li>
  );
}

function VoiceState({ participant: { speaking, muted } }: { participant: Participant }) {
  if (!speaking && !muted) return null;
  const label = speaking ? "Speaking" : "Muted";
  return (
    <span class="voice" title={label}>
      {speaking ? <AudioLines /> : <MicOff />}
      <span class="visually-hidden">{label}</span>
    </span>
  );
}

function Latency({ participant }: { participant: Participant }) {
  if (!isTracked(participant, nowS())) return null;
  const latencyMs = (participant.latencyS ?? 0) * MILLISECONDS_PER_SECOND;
  return (
    <span class="latency" data-severity={getLatencySeverity(latencyMs)} title="Latency from their cameras to this page">
      {latencyMs.toFixed(0)} ms
    </span>
  );
}

function getLatencySeverity(latencyMs: number): string {
  if (latencyMs < WARNING_LATENCY_MS) return "normal";
  return latencyMs < ERROR_LATENCY_MS ? "warning" : "error";
}

function getInitial(name: string): string {
  return GRAPHEME_SEGMENTER.segment(name.trim()).containing(0)?.segment.toUpperCase() ?? "";
}

function computeHueDeg(identity: string): number {
  return [...identity].reduce((hueDeg, character) => (hueDeg + HUE_STEP_DEG * character.codePointAt(0)!) % 360, 0);
}
