const MAX_EXCHANGE_COUNT = 16;

/**
 * Estimates the offset of the server's clock from ping exchanges. It uses the recent exchange with the minimum
 * round-trip time, which had the least queueing delay and therefore the most symmetric path.
 */
export class ClockSync {
  /** The minimum round-trip time of the recent exchanges, in seconds. */
  roundTripS = 0;
  /** The server's clock minus the client's, in seconds. It is undefined before the first exchange. */
  offsetS?: number;
  private readonly exchanges: { roundTripS: number; offsetS: number }[] = [];

  /** Record one ping. `serverS` is on the server's clock, and `sentS` and `receivedS` are on the client's. */
  addExchange(sentS: number, serverS: number, receivedS: number): void {
    const midpointS = (sentS + receivedS) / 2;
    this.exchanges.push({ roundTripS: receivedS - sentS, offsetS: serverS - midpointS });
    if (this.exchanges.length > MAX_EXCHANGE_COUNT) this.exchanges.shift();
    const fastest = this.exchanges.reduce((best, other) => (other.roundTripS < best.roundTripS ? other : best));
    this.roundTripS = fastest.roundTripS;
    this.offsetS = fastest.offsetS;
  }
}
