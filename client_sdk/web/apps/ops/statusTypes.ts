/** The responses of `GET /v1/admin/status` and `GET /v1/admin/history`. A node of release 0.1 omits optional keys. */

export type DegradationCause = "network" | "server";

export interface ConnectionHealth {
  /** The recent duration of each stage, by name. */
  seconds: Record<string, number | undefined>;
  /** The fraction of packets lost. */
  loss: number | null;
  frames_dropped: number;
  trouble: DegradationCause[];
}

export interface ParticipantId {
  issuer: string;
  room: string;
  identity: string;
  name: string;
}

export interface ParticipantStatus extends ParticipantId {
  role: "headset" | "viewer";
  node: string;
  health: ConnectionHealth;
  /** It is null without cameras. `age_s` is the time since the last decoded frame. */
  video?: { fps: number; age_s: number; stalled: boolean } | null;
  avatar_state?: "placeholder" | "building" | "provisional" | "final" | "hidden" | "deleted" | null;
  playback?: boolean;
  /** A recent error in the participant's input. */
  problem?: string | null;
}

export interface NodeStatus {
  id: string;
  name: string;
  version: string;
  runtime: string;
  ready: boolean;
  bus_connected: boolean;
  headset_capacity: number;
  loop_lag_s: number;
  participants: ParticipantStatus[];
}

export interface UnresponsiveNode {
  id: string;
  name: string;
  silent_s: number | null;
  participant_count: number | null;
}

export interface Dropout extends ParticipantId {
  time_s: number;
  node: string;
  cause: string;
  message: string;
}

export interface ServiceStatus {
  /** The server's Unix time. */
  time_s: number;
  /** The level of the request's token. */
  level: "view" | "admin";
  nodes: NodeStatus[];
  unresponsive_nodes: UnresponsiveNode[];
  dropouts: Dropout[];
}

export interface HistorySample {
  time_s: number;
  stages: Record<string, { p50_s: number; p95_s: number } | undefined>;
}

export interface ServiceHistory {
  interval_s: number;
  duration_s: number;
  samples: HistorySample[];
}
