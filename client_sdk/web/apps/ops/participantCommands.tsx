/** The commands that an admin applies to one participant, and the dialogs that select and confirm them. */
import { Eraser, RefreshCw, UserX } from "lucide-preact";
import { confirmAction, showModalDialog } from "../components/modalDialog.tsx";
import type { ParticipantStatus } from "./statusTypes.ts";

const COMMANDS = [
  {
    label: "Rebuild avatar",
    icon: RefreshCw,
    method: "POST",
    path: "avatar/rebuild",
    consequence: "A new avatar will be built from their headset's next video. The current one remains until then.",
    result: "Rebuild requested",
  },
  {
    label: "Delete avatar",
    icon: Eraser,
    method: "DELETE",
    path: "avatar",
    consequence: "Their avatar will be erased in every room. This cannot be undone.",
    result: "Avatar deleted",
  },
  {
    label: "Remove from room",
    icon: UserX,
    method: "DELETE",
    path: "participant",
    consequence: "They will be disconnected, and will need a new token to return to this room.",
    result: "Removed",
  },
];
type Command = (typeof COMMANDS)[number];

/** Return the command that the admin selects and then confirms, or undefined if they cancel either step. */
export async function selectCommand(participant: ParticipantStatus): Promise<Command | undefined> {
  const command = await showModalDialog<Command>("Manage a participant", (closeDialog) => (
    <>
      <p class="muted">
        <ParticipantName participant={participant} />
      </p>
      <div class="menu">
        {COMMANDS.map((command) => (
          <button
            class={command.method === "DELETE" ? "destructive" : undefined}
            disabled={command.path.startsWith("avatar") && !participant.avatar_state}
            onClick={() => closeDialog(command)}
          >
            <command.icon />
            {command.label}
          </button>
        ))}
      </div>
      {!participant.avatar_state && <p class="caption">This participant has no avatar.</p>}
      <div class="dialog-actions">
        <button onClick={() => closeDialog()}>Cancel</button>
      </div>
    </>
  ));
  if (!command) return undefined;
  const description = (
    <>
      <ParticipantName participant={participant} />. {command.consequence}
    </>
  );
  return (await confirmAction(`${command.label}?`, description, command.label)) ? command : undefined;
}

function ParticipantName({ participant: { name, identity, issuer } }: { participant: ParticipantStatus }) {
  return (
    <>
      <b>
        <bdi>{name}</bdi>
      </b>{" "}
      (identity <bdi>{identity}</bdi>, issuer <bdi>{issuer}</bdi>)
    </>
  );
}
