/** The operations page. */
import { WifiOff } from "lucide-preact";
import { render } from "preact";
import { Brand } from "../components/brand.tsx";
import { SignInForm } from "../components/signInForm.tsx";
import { popUrlCredential } from "../credentials.ts";
import { listParticipants } from "./diagnosis.ts";
import { formatAge, formatCount } from "./format.ts";
import { LatencyCharts } from "./latencyCharts.tsx";
import { ParticipantSection } from "./participantSection.tsx";
import { ServiceMonitor } from "./serviceMonitor.ts";
import { DropoutSection, IncidentSection, NodeSection, RoomSection } from "./serviceSections.tsx";
import type { ParticipantStatus, ServiceStatus } from "./statusTypes.ts";

const STALENESS_CHECK_INTERVAL_MS = 250;

const monitor = new ServiceMonitor(renderPage);

function Page() {
  const { status, isSignedIn, isStale } = monitor;
  return (
    <>
      <header>
        <div class="top-bar">
          <h1>
            <Brand /> <span class="muted">Operations</span>
          </h1>
          <p id="summary" class="muted">
            {status && formatSummary(status)}
          </p>
          {isSignedIn && <button onClick={() => monitor.signOut()}>Sign out</button>}
        </div>
        <p id="stale" class="banner outage">
          {isStale && <StaleNotice />}
        </p>
      </header>
      <main class={isStale ? "stale" : undefined}>
        {status && <Dashboard status={status} />}
        {isSignedIn && !status && <p class="empty muted">Loading…</p>}
        {!isSignedIn && (
          <SignInForm title="Sign in" errorMessage={monitor.signInError} onSubmit={(value) => monitor.signIn(value)}>
            Create a link with <code>egocast token --ops view --link</code>
          </SignInForm>
        )}
      </main>
    </>
  );
}

/** The age is outside the alert, or a screen reader would announce it every second. */
function StaleNotice() {
  return (
    <>
      <WifiOff />
      <span>
        <span role="alert">The server is not answering.</span>
        {monitor.status && ` These figures are ${formatAge(monitor.statusAgeS)} old.`} {monitor.pollError}
      </span>
    </>
  );
}

function Dashboard({ status }: { status: ServiceStatus }) {
  const { isStale, history, serverTimeS } = monitor;
  return (
    <>
      <IncidentSection status={status} isStale={isStale} />
      <ParticipantSection monitor={monitor} participants={listParticipants(status)} />
      <div class="columns">
        <NodeSection status={status} isStale={isStale} />
        <RoomSection rooms={groupByRoom(status)} />
      </div>
      <LatencyCharts history={history} endTimeS={serverTimeS} />
      <DropoutSection dropouts={status.dropouts} serverTimeS={serverTimeS} />
    </>
  );
}

function groupByRoom(status: ServiceStatus): ParticipantStatus[][] {
  return [...Map.groupBy(listParticipants(status), ({ issuer, room }) => JSON.stringify([issuer, room])).values()];
}

function formatSummary(status: ServiceStatus): string {
  return [
    formatCount(listParticipants(status).length, "person", "people"),
    formatCount(groupByRoom(status).length, "room"),
    formatNodeCount(status),
  ].join(" · ");
}

function formatNodeCount({ nodes, unresponsive_nodes: unresponsiveNodes }: ServiceStatus): string {
  const total = formatCount(nodes.length + unresponsiveNodes.length, "node");
  return unresponsiveNodes.length ? `${nodes.length} of ${total} answering` : total;
}

function renderPage(): void {
  render(<Page />, document.body);
}

function signInFromUrl(): void {
  const credential = popUrlCredential();
  if (credential) monitor.signIn(credential);
}

addEventListener("hashchange", signInFromUrl);
signInFromUrl();
renderPage();
monitor.startPolling();
setInterval(() => monitor.isStale && renderPage(), STALENESS_CHECK_INTERVAL_MS);
