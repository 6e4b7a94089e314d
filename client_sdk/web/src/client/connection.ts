import { EgocastError } from "../errors.ts";
import { decodeExpressions, type ExpressionUpdate } from "../protocol/expressionCodec.ts";
import {
  decodeMessage,
  encodePing,
  VOICE_SLOT_COUNT,
  type ClientStats,
  type EncodedMessage,
  type ServerMessage,
} from "../protocol/messages.ts";
import { decodePoses, type PoseUpdate } from "../protocol/poseCodec.ts";
import { nowS, sleep, startTimer } from "../time.ts";
import { ClockSync } from "./clockSync.ts";
import type { HttpClient } from "./httpClient.ts";
import { IdleDetector } from "./idleDetector.ts";

const PING_INTERVAL_S = 1;
/** The first pings are sent at a short interval, so that the clock offset converges quickly. */
const INITIAL_PING_COUNT = 5;
const INITIAL_PING_INTERVAL_S = 0.05;
const IDLE_CHECK_INTERVAL_S = 0.25;
/** In an empty room the server sends only pongs, so a shorter timeout would end a healthy connection. */
const MIN_IDLE_TIMEOUT_S = 2 * PING_INTERVAL_S;
const MAX_BUFFERED_MESSAGES = 2;
const MICROPHONE_SLOT = 0;

const UNRELIABLE_CHANNEL = { negotiated: true, ordered: false, maxRetransmits: 0 };
const CONTROL_CHANNEL = { negotiated: true, id: 0 };
const TRACKING_CHANNEL = { ...UNRELIABLE_CHANNEL, id: 1 };
const POSE_CHANNEL = { ...UNRELIABLE_CHANNEL, id: 2 };
const EXPRESSION_CHANNEL = { ...UNRELIABLE_CHANNEL, id: 3 };

export interface ConnectionOptions {
  voice: boolean;
  relayOnly: boolean;
  connectTimeoutS: number;
  idleTimeoutS: number;
  onMessage(message: ServerMessage): void;
  /** The pose's time and `arrivalS` are on the clock of `nowS`. */
  onPose(update: PoseUpdate, arrivalS: number): void;
  onExpression(update: ExpressionUpdate): void;
}

interface JoinResponse {
  answer: string;
  ice_servers: RTCIceServer[];
}

/** One WebRTC connection to the server. A `Room` replaces it with a new one when it is lost. */
export class Connection {
  readonly clockSync = new ClockSync();
  /** One transceiver for each voice slot. */
  readonly audioTransceivers: RTCRtpTransceiver[] = [];
  state: "connecting" | "connected" | "ended" = "connecting";

  private readonly options: ConnectionOptions;
  private readonly peer = new RTCPeerConnection({ iceServers: [], bundlePolicy: "max-bundle" });
  private readonly controlChannel = this.peer.createDataChannel("control", CONTROL_CHANNEL);
  private readonly trackingChannel = this.peer.createDataChannel("tracking", TRACKING_CHANNEL);
  private readonly poseChannel = this.peer.createDataChannel("poses", POSE_CHANNEL);
  private readonly expressionChannel = this.peer.createDataChannel("expression", EXPRESSION_CHANNEL);
  private readonly handshake = Promise.withResolvers<void>();
  private readonly termination = Promise.withResolvers<EgocastError>();
  private pendingStats: ClientStats = {};
  private receivedMessageCount = 0;
  private hasReceivedWelcome = false;

  constructor(options: ConnectionOptions) {
    this.options = options;
    this.poseChannel.binaryType = "arraybuffer";
    this.poseChannel.onmessage = ({ data }) => this.handlePoseBundle(new Uint8Array(data));
    this.expressionChannel.binaryType = "arraybuffer";
    this.expressionChannel.onmessage = ({ data }) => this.handleExpressionBundle(new Uint8Array(data));
    this.controlChannel.binaryType = "arraybuffer";
    this.controlChannel.onmessage = ({ data }) => this.handleControlMessage(decodeMessage(new Uint8Array(data)));
    this.controlChannel.onopen = () => this.startHeartbeat();
    this.controlChannel.onclose = () => this.detach("the connection to the server was lost");
    if (options.voice) this.addAudioTransceivers();
  }

  /** Resolves with the cause when the connection ends. */
  get ended(): Promise<EgocastError> {
    return this.termination.promise;
  }

  /** Join the room. When this resolves, the roster is complete and the clocks are synchronized. */
  open(httpClient: HttpClient, joinRequest: object): Promise<void> {
    void this.ended.then(this.handshake.reject);
    this.negotiateSession(httpClient, joinRequest).catch((error) => {
      if (error instanceof EgocastError) this.terminate(error);
      else this.detach(`WebRTC negotiation failed: ${error}`);
    });
    return this.handshake.promise;
  }

  /** Send a message on the reliable channel, if it is open. */
  sendControl(message: EncodedMessage): void {
    if (this.controlChannel.readyState === "open") this.controlChannel.send(message);
  }

  sendTracking(message: EncodedMessage): void {
    sendUnlessCongested(this.trackingChannel, message);
  }

  sendExpression(record: EncodedMessage): void {
    sendUnlessCongested(this.expressionChannel, record);
  }

  /** Send the audio of `track`, or none if it is null. It requires the `voice` option. */
  async setAudioTrack(track: MediaStreamTrack | null): Promise<void> {
    await this.audioTransceivers[MICROPHONE_SLOT].sender.replaceTrack(track);
  }

  /** End the connection locally and ignore later messages, without notifying the server. */
  detach(reason: string): void {
    this.terminate(new EgocastError("disconnected", reason));
  }

  close(): void {
    this.detach("the connection was closed");
    this.peer.close();
  }

  private get hasEnded(): boolean {
    return this.state === "ended";
  }

  private terminate(cause: EgocastError): void {
    this.state = "ended";
    this.termination.resolve(cause);
  }

  private addAudioTransceivers(): void {
    for (let slot = 0; slot < VOICE_SLOT_COUNT; slot++) {
      const direction = slot === MICROPHONE_SLOT ? "sendrecv" : "recvonly";
      this.audioTransceivers.push(this.peer.addTransceiver("audio", { direction }));
    }
  }

  private async negotiateSession(httpClient: HttpClient, joinRequest: object): Promise<void> {
    // The server is ICE-lite and learns the client's address from its connectivity checks, so the offer needs no
    // candidates. Applying the offer starts the gathering, so it is applied after the response has named the relay.
    const offer = await this.peer.createOffer();
    const response = await httpClient.requestJson<JoinResponse>("POST", "join", { ...joinRequest, offer: offer.sdp });
    const { relayOnly, connectTimeoutS } = this.options;
    if (relayOnly && !response.ice_servers.length) {
      throw new EgocastError("bad_input", "relayOnly requires a server that has a TURN relay");
    }
    this.peer.setConfiguration({
      ...this.peer.getConfiguration(),
      iceServers: response.ice_servers,
      iceTransportPolicy: relayOnly ? "relay" : "all",
    });
    await this.peer.setLocalDescription(offer);
    await this.peer.setRemoteDescription({ type: "answer", sdp: response.answer });
    startTimer(connectTimeoutS, () => {
      if (this.state === "connecting") this.detach("the server's UDP media port cannot be reached");
    });
  }

  private startHeartbeat(): void {
    void this.runPingLoop();
    this.runIdleCheckLoop().catch((error) => this.detach(`reading the WebRTC statistics failed: ${error}`));
  }

  private async runPingLoop(): Promise<void> {
    for (let pingIndex = 0; !this.hasEnded; pingIndex++) {
      this.sendControl(encodePing(nowS(), this.clockSync.offsetS, this.pendingStats));
      this.pendingStats = {};
      await sleep(pingIndex < INITIAL_PING_COUNT ? INITIAL_PING_INTERVAL_S : PING_INTERVAL_S);
    }
  }

  private async runIdleCheckLoop(): Promise<void> {
    const timeoutS = Math.max(this.options.idleTimeoutS, MIN_IDLE_TIMEOUT_S);
    const detector = new IdleDetector();
    while (!this.hasEnded) {
      const packetCount = await this.countReceivedPackets();
      const idleDurationS = detector.recordPacketCount(packetCount, nowS());
      if (idleDurationS >= timeoutS) return this.detach(`no packet from the server for ${timeoutS} s`);
      await sleep(IDLE_CHECK_INTERVAL_S);
    }
  }

  /**
   * Return a counter that increases with every packet: messages, acknowledgements, media and RTCP.
   * It includes the delivered messages, because a browser need not report transport statistics.
   */
  private async countReceivedPackets(): Promise<number> {
    const report = await this.peer.getStats();
    let packetCount = this.receivedMessageCount;
    for (const stats of report.values()) {
      if (stats.type === "transport") packetCount += stats.packetsReceived ?? 0;
    }
    return packetCount;
  }

  private handleControlMessage(message: ServerMessage): void {
    if (this.hasEnded) return;
    this.receivedMessageCount++;
    if (message.type === "pong") {
      this.handlePong(message.sent_s, message.server_s);
    } else if (message.type === "error" && message.fatal) {
      this.terminate(new EgocastError(message.code, message.message));
    } else {
      if (message.type === "welcome") this.hasReceivedWelcome = true;
      this.options.onMessage(message);
    }
  }

  private handlePong(sentS: number, serverS: number): void {
    const receivedS = nowS();
    this.clockSync.addExchange(sentS, serverS, receivedS);
    this.pendingStats.round_trip_s = receivedS - sentS;
    if (!this.hasReceivedWelcome) return;
    this.state = "connected";
    this.handshake.resolve();
  }

  private handlePoseBundle(bundle: Uint8Array): void {
    this.receivedMessageCount++;
    const { offsetS } = this.clockSync;
    if (offsetS === undefined || this.hasEnded) return;
    const arrivalS = nowS();
    for (const update of decodePoses(bundle, arrivalS + offsetS)) {
      update.pose.timeS -= offsetS;
      const hasInput = update.fromVideo || update.pose.confidence > 0;
      if (hasInput) this.pendingStats.latency_s = arrivalS - update.pose.timeS;
      this.options.onPose(update, arrivalS);
    }
  }

  private handleExpressionBundle(bundle: Uint8Array): void {
    const { offsetS } = this.clockSync;
    if (offsetS === undefined || this.hasEnded) return;
    for (const update of decodeExpressions(bundle, nowS() + offsetS)) {
      update.expression.timeS -= offsetS;
      this.options.onExpression(update);
    }
  }
}

/** The message is dropped if the send buffer is congested, because the next one supersedes it. */
function sendUnlessCongested(channel: RTCDataChannel, message: EncodedMessage): void {
  const isCongested = channel.bufferedAmount > MAX_BUFFERED_MESSAGES * message.length;
  if (channel.readyState === "open" && !isCongested) channel.send(message);
}
