/**
 * The most idle time that one check can add. A longer gap between checks means that the page was blocked or suspended,
 * which is no evidence about the server. Browsers throttle the timers of a hidden tab to this interval.
 */
const MAX_CHECK_GAP_S = 1;

/** Measures for how long a connection's count of received packets has not changed. */
export class IdleDetector {
  private idleDurationS = 0;
  private lastCheck?: { packetCount: number; timeS: number };

  /** Record the `packetCount` at `timeS`, and return the idle duration in seconds. */
  recordPacketCount(packetCount: number, timeS: number): number {
    if (packetCount === this.lastCheck?.packetCount) {
      this.idleDurationS += Math.min(timeS - this.lastCheck.timeS, MAX_CHECK_GAP_S);
    } else {
      this.idleDurationS = 0;
    }
    this.lastCheck = { packetCount, timeS };
    return this.idleDurationS;
  }
}
