import { X } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "../components/iconButton.tsx";
import { formatSentence } from "../dom.ts";
import { getParticipantStates, listFaults } from "./diagnosis.ts";
import { formatDuration, formatPercentage, MISSING_VALUE } from "./format.ts";
import { selectCommand } from "./participantCommands.tsx";
import type { ServiceMonitor } from "./serviceMonitor.ts";
import type { DegradationCause, ParticipantId, ParticipantStatus } from "./statusTypes.ts";
import { MAX_ROW_COUNT, StateBadge, Table, TwoLineText, type Column } from "./table.tsx";

export const IDENTITY_COLUMNS: Column<ParticipantId>[] = [
  {
    title: "Name and identity",
    isWide: true,
    renderCell: (row) => <TwoLineText primary={row.name} secondary={row.identity} />,
  },
  { title: "Room and issuer", renderCell: (row) => <TwoLineText primary={row.room} secondary={row.issuer} /> },
];

const METRIC_COLUMNS: Column<ParticipantStatus>[] = [
  {
    title: "Node and role",
    renderCell: (row) => <TwoLineText primary={row.node} secondary={row.playback ? "playback" : row.role} />,
  },
  { title: "Avatar", renderCell: (row) => row.avatar_state ?? MISSING_VALUE },
  {
    title: "Video",
    renderCell: ({ video }) =>
      video ? <span class={video.stalled ? "stalled" : undefined}>{video.fps.toFixed(0)} fps</span> : MISSING_VALUE,
  },
  { title: "Loss", renderCell: (row) => renderMetric(row, "network", formatPercentage(row.health.loss)) },
  createDurationColumn("Round trip", "round_trip", "network"),
  createDurationColumn("Uplink", "uplink", "network"),
  createDurationColumn("Decode", "decode", "server"),
  createDurationColumn("Queue", "queue", "server"),
  createDurationColumn("Inference", "inference", "server"),
  { title: "Latency", renderCell: ({ health }) => formatDuration(health.seconds.capture_to_viewer) },
  { title: "Dropped frames", renderCell: ({ health }) => health.frames_dropped },
];

interface Props {
  monitor: ServiceMonitor;
  participants: ParticipantStatus[];
}

/** The participants who match the filter, those with a fault first. An admin can manage each of them. */
export function ParticipantSection({ monitor, participants }: Props) {
  const [filter, setFilter] = useState("");
  const [outcome, setOutcome] = useState<{ text: string; isError: boolean } | undefined>(undefined);

  async function manageParticipant(participant: ParticipantStatus): Promise<void> {
    const { issuer, room, identity, name } = participant;
    const command = await selectCommand(participant);
    if (!command) return;
    try {
      await monitor.sendCommand(command.method, command.path, { issuer, room, identity });
      setOutcome({ text: `${command.result}: ${name}`, isError: false });
    } catch (error) {
      setOutcome({ text: formatSentence((error as Error).message), isError: true });
    }
  }

  function renderState(participant: ParticipantStatus) {
    return (
      <div class="states">
        {getParticipantStates(participant).map((state) => (
          <StateBadge state={state} isStale={monitor.isStale} />
        ))}
        {participant.problem && (
          <details class="caption">
            <summary>{formatSentence(participant.problem)}</summary>
          </details>
        )}
      </div>
    );
  }

  function renderManageButton(participant: ParticipantStatus) {
    return (
      <button class="manage" aria-label={`Manage ${participant.name}`} onClick={() => manageParticipant(participant)}>
        Manage
      </button>
    );
  }

  const [nameColumn, roomColumn]: Column<ParticipantStatus>[] = IDENTITY_COLUMNS;
  const stateColumn = { title: "State", isWide: true, renderCell: renderState };
  const columns = [nameColumn, stateColumn, roomColumn, ...METRIC_COLUMNS];
  if (monitor.status?.level === "admin")
    columns.push({ title: "Actions", isWide: true, renderCell: renderManageButton });
  const rows = participants.filter((participant) => isFilterMatch(participant, filter)).sort(compareParticipants);

  return (
    <section aria-labelledby="people-title">
      <div class="section-header">
        <h2 id="people-title">People</h2>
        <p id="shown" class="caption">
          {Math.min(rows.length, MAX_ROW_COUNT)} of {participants.length}
        </p>
        <input
          id="filter"
          type="search"
          placeholder="Name, room, issuer or node"
          aria-label="Filter people"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </div>
      <div id="outcome" role="status">
        {outcome && (
          <p class={outcome.isError ? "message error" : "message"}>
            {outcome.text}
            <IconButton icon={X} label="Dismiss" onClick={() => setOutcome(undefined)} />
          </p>
        )}
      </div>
      <Table
        id="people"
        label="Table of people"
        columns={columns}
        rows={rows}
        emptyText={participants.length ? "Nobody matches the filter." : "Nobody is connected."}
        getRowKey={({ issuer, room, identity, node }) => JSON.stringify([issuer, room, identity, node])}
      />
    </section>
  );
}

function createDurationColumn(title: string, stage: string, cause: DegradationCause): Column<ParticipantStatus> {
  return { title, renderCell: (row) => renderMetric(row, cause, formatDuration(row.health.seconds[stage])) };
}

/** A metric is highlighted if it is evidence of one of the participant's faults. */
function renderMetric(participant: ParticipantStatus, cause: DegradationCause, text: string) {
  return <span class={listFaults(participant).includes(cause) ? cause : undefined}>{text}</span>;
}

function isFilterMatch({ name, identity, room, issuer, node }: ParticipantStatus, filter: string): boolean {
  return [name, identity, room, issuer, node].some((text) => text.toLowerCase().includes(filter.toLowerCase()));
}

function compareParticipants(a: ParticipantStatus, b: ParticipantStatus): number {
  return listFaults(b).length - listFaults(a).length || a.name.localeCompare(b.name);
}
