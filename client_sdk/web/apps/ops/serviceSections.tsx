/** The sections for incidents, nodes, rooms and dropouts. */
import { CircleCheck, TriangleAlert } from "lucide-preact";
import { formatSentence } from "../dom.ts";
import { getNodeState, getUnresponsiveNodeState, listFaults, listIncidents } from "./diagnosis.ts";
import { formatAge, formatDuration, MISSING_VALUE } from "./format.ts";
import { IDENTITY_COLUMNS } from "./participantSection.tsx";
import type { Dropout, NodeStatus, ParticipantStatus, ServiceStatus, UnresponsiveNode } from "./statusTypes.ts";
import { StateBadge, Table, TwoLineText, type Column } from "./table.tsx";

const MAX_INCIDENT_NAME_COUNT = 4;
const DROPOUT_CAUSE_LABELS: Record<string, string> = {
  timeout: "Connection timed out",
  replaced: "Joined from elsewhere",
  removed: "Removed",
  shutdown: "Node shut down",
  error: "Error",
};

interface Props {
  status: ServiceStatus;
  isStale: boolean;
}

export function IncidentSection({ status, isStale }: Props) {
  const incidents = listIncidents(status);
  return (
    <ul id="incidents" aria-label="Incidents">
      {incidents.map(({ label, severity, names, advice }) => (
        <li class={`card ${severity}`}>
          <TriangleAlert />
          <p>
            <b>{label}: </b>
            <bdi>{names.slice(0, MAX_INCIDENT_NAME_COUNT).join(", ")}</bdi>
            {names.length > MAX_INCIDENT_NAME_COUNT && ` and ${names.length - MAX_INCIDENT_NAME_COUNT} more`}
            <span class="caption">{advice}</span>
          </p>
        </li>
      ))}
      {!incidents.length && (
        <li class={isStale ? "card" : "card healthy"}>
          {isStale ? <TriangleAlert /> : <CircleCheck />}
          <p>
            <b>{isStale ? "The current state is unknown" : "No faults"}</b>
          </p>
        </li>
      )}
    </ul>
  );
}

export function NodeSection({ status, isStale }: Props) {
  type Row = NodeStatus | UnresponsiveNode;
  const compareNames = (a: Row, b: Row) => a.name.localeCompare(b.name);
  const getState = (node: Row) => ("ready" in node ? getNodeState(node) : getUnresponsiveNodeState(node));
  const describeBuild = (node: Row) => ("ready" in node ? `${node.version}, ${node.runtime}` : "");
  const countPeople = (node: Row) => ("ready" in node ? node.participants.length : node.participant_count);
  const columns: Column<Row>[] = [
    {
      title: "Node",
      isWide: true,
      renderCell: (node) => <TwoLineText primary={node.name} secondary={describeBuild(node)} />,
    },
    { title: "State", isWide: true, renderCell: (node) => <StateBadge state={getState(node)} isStale={isStale} /> },
    { title: "People", renderCell: (node) => countPeople(node) ?? MISSING_VALUE },
    { title: "Headsets", renderCell: (node) => ("ready" in node ? formatHeadsetLoad(node) : MISSING_VALUE) },
    { title: "Loop lag", renderCell: (node) => formatDuration("ready" in node ? node.loop_lag_s : undefined) },
  ];
  const rows = [...status.unresponsive_nodes.toSorted(compareNames), ...status.nodes.toSorted(compareNames)];
  return (
    <section aria-labelledby="nodes-title">
      <h2 id="nodes-title" class="section-header">
        Nodes
      </h2>
      <Table
        id="nodes"
        label="Table of nodes"
        emptyText="No node answers."
        getRowKey={({ id }) => id}
        {...{ columns, rows }}
      />
    </section>
  );
}

/** Each of `rooms` is the list of a room's participants. The largest room is first. */
export function RoomSection({ rooms }: { rooms: ParticipantStatus[][] }) {
  const columns: Column<ParticipantStatus[]>[] = [
    {
      title: "Room and issuer",
      isWide: true,
      renderCell: ([{ room, issuer }]) => <TwoLineText primary={room} secondary={issuer} />,
    },
    { title: "People", renderCell: (participants) => participants.length },
    { title: "With faults", renderCell: (participants) => participants.filter((row) => listFaults(row).length).length },
    { title: "Nodes", renderCell: (participants) => new Set(participants.map(({ node }) => node)).size },
  ];
  return (
    <section aria-labelledby="rooms-title">
      <h2 id="rooms-title" class="section-header">
        Rooms
      </h2>
      <Table
        id="rooms"
        label="Table of rooms"
        columns={columns}
        rows={rooms.toSorted((a, b) => b.length - a.length || a[0].room.localeCompare(b[0].room))}
        emptyText="No room is open."
        getRowKey={([{ issuer, room }]) => JSON.stringify([issuer, room])}
      />
    </section>
  );
}

export function DropoutSection({ dropouts, serverTimeS }: { dropouts: Dropout[]; serverTimeS: number }) {
  const renderCause = ({ cause, message }: Dropout) => (
    <TwoLineText primary={DROPOUT_CAUSE_LABELS[cause] ?? cause} secondary={message && formatSentence(message)} />
  );
  const columns: Column<Dropout>[] = [
    ...IDENTITY_COLUMNS,
    { title: "Node", renderCell: ({ node }) => <bdi>{node}</bdi> },
    { title: "When", renderCell: ({ time_s }) => `${formatAge(serverTimeS - time_s)} ago` },
    { title: "Cause", isWide: true, renderCell: renderCause },
  ];
  return (
    <section aria-labelledby="dropouts-title">
      <h2 id="dropouts-title" class="section-header">
        Dropouts in the last hour
      </h2>
      <Table
        id="dropouts"
        label="Table of dropouts"
        columns={columns}
        rows={dropouts}
        emptyText="Nobody has dropped out."
        getRowKey={({ time_s, issuer, room, identity }) => JSON.stringify([time_s, issuer, room, identity])}
      />
    </section>
  );
}

function formatHeadsetLoad(node: NodeStatus): string {
  const headsets = node.participants.filter(({ role, playback }) => role === "headset" && !playback);
  return `${headsets.length} of ${node.headset_capacity}`;
}
