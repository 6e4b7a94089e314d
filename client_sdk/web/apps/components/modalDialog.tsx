import { render, type ComponentChildren } from "preact";

/**
 * Show a modal dialog. The browser traps the focus in it, closes it on Escape, and then restores the focus.
 *
 * @param title - The dialog's heading, as text.
 * @param renderContent - Receives the function that closes the dialog with a result.
 * @returns The result, or undefined if the dialog was dismissed.
 */
export function showModalDialog<Result>(
  title: string,
  renderContent: (closeDialog: (result?: Result) => void) => ComponentChildren,
): Promise<Result | undefined> {
  const { promise, resolve } = Promise.withResolvers<Result | undefined>();
  const dialog = document.createElement("dialog");

  function closeDialog(result?: Result): void {
    resolve(result);
    dialog.close();
  }

  dialog.setAttribute("aria-labelledby", "dialog-title");
  dialog.addEventListener("close", () => {
    resolve(undefined);
    render(null, dialog);
    dialog.remove();
  });
  document.body.append(dialog);
  render(
    <div class="stack">
      <h2 id="dialog-title" class="title">
        {title}
      </h2>
      {renderContent(closeDialog)}
    </div>,
    dialog,
  );
  dialog.showModal();
  return promise;
}

/** Ask the user to confirm a destructive action. The Cancel button has the initial focus. */
export async function confirmAction(title: string, description: ComponentChildren, label: string): Promise<boolean> {
  const result = await showModalDialog<boolean>(title, (closeDialog) => (
    <>
      <p class="muted">{description}</p>
      <div class="dialog-actions">
        <button autofocus onClick={() => closeDialog()}>
          Cancel
        </button>
        <button class="danger" onClick={() => closeDialog(true)}>
          {label}
        </button>
      </div>
    </>
  ));
  return result ?? false;
}
