import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { IconButton } from "../../components/iconButton.tsx";

interface Props {
  title: string;
  isHidden?: boolean;
  children: ComponentChildren;
  onClose(): void;
}

/** A panel beside the canvas, or below it on a phone. Escape closes it. */
export function Panel({ title, isHidden, children, onClose }: Props) {
  return (
    <section class="panel" aria-label={title} hidden={isHidden} onKeyDown={({ key }) => key === "Escape" && onClose()}>
      <div class="panel-header">
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      {children}
    </section>
  );
}
