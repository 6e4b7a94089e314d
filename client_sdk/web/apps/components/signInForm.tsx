import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { parsePastedCredential, type Credential } from "../credentials.ts";

interface Props {
  title: string;
  /** The reason why the previous credential was rejected, or an empty string. */
  errorMessage: string;
  /** Tells the user how to obtain a link. */
  children: ComponentChildren;
  onSubmit(credential: Credential): void;
}

/** A form for a pasted link or token. It is cleared on submission, so the next paste replaces a rejected one. */
export function SignInForm({ title, errorMessage, children, onSubmit }: Props) {
  const inputRef = useRef<HTMLInputElement>(null);

  function handleSubmit(event: Event): void {
    event.preventDefault();
    const input = inputRef.current!;
    const credential = parsePastedCredential(input.value);
    input.value = "";
    onSubmit(credential);
  }

  return (
    <form id="sign-in" class="stack" onSubmit={handleSubmit}>
      <h2 class="title">{title}</h2>
      <p id="problem" class="message error" role="alert">
        {errorMessage}
      </p>
      <label class="field">
        Link or token
        <input id="token" ref={inputRef} type="password" autocomplete="off" autofocus required />
      </label>
      <button class="primary large">Continue</button>
      <p class="caption">{children}</p>
    </form>
  );
}
