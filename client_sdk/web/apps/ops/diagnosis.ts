/** Derives the state of each participant and node from the status, and the service's incidents from those states. */
import { formatSentence } from "../dom.ts";
import { formatAge, formatCount } from "./format.ts";
import type { NodeStatus, ParticipantStatus, ServiceStatus, UnresponsiveNode } from "./statusTypes.ts";

export type Severity = "healthy" | "warning" | "error";

export interface State {
  label: string;
  severity: Severity;
}

export interface Incident extends State {
  /** The names of the affected participants or nodes. */
  names: string[];
  advice: string;
}

type ParticipantFault = "video" | "input" | "network" | "server";

const PARTICIPANT_FAULTS: Record<ParticipantFault, State & { advice: string }> = {
  video: {
    label: "No video",
    severity: "error",
    advice: "The headset is connected, but its camera or sender has stopped.",
  },
  input: {
    label: "Input error",
    severity: "warning",
    advice: "Each row has its whole error.",
  },
  network: {
    label: "Bad network",
    severity: "warning",
    advice: "The cause is their link, or their headset's encoder.",
  },
  server: { label: "Slow server", severity: "error", advice: "Add nodes, or lower --max-headsets." },
};

/** Stalled video is listed alone, because the other measurements then describe frames that arrived before the stall. */
export function listFaults({ video, problem, health }: ParticipantStatus): ParticipantFault[] {
  if (video?.stalled) return ["video"];
  return problem ? ["input", ...health.trouble] : health.trouble;
}

export function getParticipantStates(participant: ParticipantStatus): State[] {
  const { video } = participant;
  if (video?.stalled) return [{ label: `No video for ${formatAge(video.age_s)}`, severity: "error" }];
  const states = listFaults(participant).map((fault) => PARTICIPANT_FAULTS[fault]);
  return states.length ? states : [{ label: "Healthy", severity: "healthy" }];
}

export function getNodeState(node: NodeStatus): State {
  if (node.ready) return { label: "Ready", severity: "healthy" };
  if (node.bus_connected) return { label: "Draining", severity: "warning" };
  return { label: "Disconnected from NATS", severity: "error" };
}

export function getUnresponsiveNodeState({ silent_s: silentS }: UnresponsiveNode): State {
  return { label: silentS === null ? "Not answering" : `Not answering for ${formatAge(silentS)}`, severity: "error" };
}

export function listParticipants(status: ServiceStatus): ParticipantStatus[] {
  return status.nodes.flatMap((node) => node.participants);
}

/** Return one incident for each kind of fault that the service has, the most severe first. */
export function listIncidents(status: ServiceStatus): Incident[] {
  const incidents: Incident[] = [
    {
      label: `${formatCount(status.unresponsive_nodes.length, "node")} not answering`,
      severity: "error",
      names: status.unresponsive_nodes.map(({ name }) => name),
      advice: "The process has hung or died, or it cannot reach NATS. Check its log, and restart it.",
    },
    {
      label: "Disconnected from NATS",
      severity: "error",
      names: status.nodes.filter((node) => !node.bus_connected).map(({ name }) => name),
      advice: "Rooms that span nodes are split, and this page lacks the other nodes. Check NATS.",
    },
  ];
  const participants = listParticipants(status);
  for (const [fault, description] of Object.entries(PARTICIPANT_FAULTS)) {
    const affected = participants.filter((participant) => listFaults(participant).includes(fault as ParticipantFault));
    const names = affected.map(({ name, node }) => (fault === "server" ? node : name));
    const firstCause = fault === "input" && affected[0]?.problem?.split(";")[0];
    const advice = firstCause ? `${formatSentence(firstCause)} ${description.advice}` : description.advice;
    incidents.push({ ...description, advice, names: [...new Set(names)] });
  }
  return incidents
    .filter(({ names }) => names.length > 0)
    .sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
}
