import { HttpClient } from "../../src/client/httpClient.ts";
import { nowS, sleep } from "../../src/time.ts";
import {
  clearCredential,
  isAuthorizationError,
  loadCredential,
  resolveToken,
  storeCredential,
  type Credential,
} from "../credentials.ts";
import { formatSentence, getServerUrl } from "../dom.ts";
import type { ServiceHistory, ServiceStatus } from "./statusTypes.ts";

const STATUS_INTERVAL_S = 1;
const HISTORY_INTERVAL_S = 2;
/** It exceeds the polling interval plus the server's one-second wait for a node that hangs. */
const STALE_AGE_S = 2.5;
const POLL_TIMEOUTS = { responseS: 5, failoverS: 5, uploadS: 5, readS: 5 };

/** Polls the admin API, and keeps the latest status with its age, and the latency history. */
export class ServiceMonitor {
  status?: ServiceStatus;
  history?: ServiceHistory;
  /** The reason why the last credential was rejected. */
  signInError = "";
  /** The reason why the last status request failed, or an empty string if it succeeded. */
  pollError = "";

  /** It identifies the credential of a request, whose error must not sign out a later credential. */
  private signInCount = 0;
  private statusTimeS = nowS();
  private readonly onChange: () => void;

  constructor(onChange: () => void) {
    this.onChange = onChange;
  }

  get isSignedIn(): boolean {
    return Boolean(loadCredential());
  }

  /** The time since `status` arrived, or since signing in. It does not depend on a request ending. */
  get statusAgeS(): number {
    return nowS() - this.statusTimeS;
  }

  get isStale(): boolean {
    return this.isSignedIn && this.statusAgeS > STALE_AGE_S;
  }

  /** The server's current Unix time, extrapolated from the last status. */
  get serverTimeS(): number {
    return (this.status?.time_s ?? 0) + this.statusAgeS;
  }

  signIn(credential: Credential): void {
    this.resetState("");
    this.signInCount++;
    storeCredential(credential);
    this.onChange();
  }

  signOut(errorMessage = ""): void {
    this.resetState(errorMessage);
    clearCredential();
    this.onChange();
  }

  startPolling(): void {
    void runPeriodically(STATUS_INTERVAL_S, () => this.pollStatus());
    void runPeriodically(HISTORY_INTERVAL_S, () => this.pollHistory());
  }

  /** Send an operator's command. `path` follows `/v1/admin/`. */
  async sendCommand(method: string, path: string, parameters: Record<string, string>): Promise<void> {
    const client = new HttpClient(getServerUrl(), await resolveToken());
    await client.sendRequest(method, `admin/${path}?${new URLSearchParams(parameters)}`);
  }

  private resetState(signInError: string): void {
    this.status = undefined;
    this.history = undefined;
    this.statusTimeS = nowS();
    this.signInError = signInError;
    this.pollError = "";
  }

  /** Return the response, or undefined if the user has signed out or changed the token in the meantime. */
  private async fetchJson<Result>(path: string): Promise<Result | undefined> {
    const token = await resolveToken();
    const result = await new HttpClient(getServerUrl(), token, POLL_TIMEOUTS).requestJson<Result>("GET", path);
    return token === loadCredential()?.token ? result : undefined;
  }

  private async pollStatus(): Promise<void> {
    if (!this.isSignedIn) return;
    const { signInCount } = this;
    try {
      const status = await this.fetchJson<ServiceStatus>("admin/status");
      if (!status) return;
      const isFirstStatus = !this.status;
      this.status = status;
      this.statusTimeS = nowS();
      this.pollError = "";
      if (isFirstStatus) void this.pollHistory();
    } catch (error) {
      if (signInCount !== this.signInCount) return;
      const message = formatSentence((error as Error).message);
      if (isAuthorizationError(error)) this.signOut(message);
      else this.pollError = message;
    }
    this.onChange();
  }

  /** A failure leaves a gap at the end of the charts, which the next successful request fills. */
  private async pollHistory(): Promise<void> {
    if (!this.status) return;
    const sinceS = this.history?.samples.at(-1)?.time_s ?? 0;
    const update = await this.fetchJson<ServiceHistory>(`admin/history?since_s=${sinceS}`).catch(() => undefined);
    if (!update) return;
    const updateStartS = update.samples[0]?.time_s ?? Infinity;
    const historyStartS = this.serverTimeS - update.duration_s;
    const retained = this.history?.samples.filter(({ time_s }) => time_s >= historyStartS && time_s < updateStartS);
    this.history = { ...update, samples: [...(retained ?? []), ...update.samples] };
    this.onChange();
  }
}

async function runPeriodically(intervalS: number, task: () => Promise<void>): Promise<never> {
  while (true) await Promise.all([task(), sleep(intervalS)]);
}
