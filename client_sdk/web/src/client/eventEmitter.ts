/** Typed events. The browser reports an exception in a listener, and the other listeners and the emitter continue. */
export class EventEmitter<Events extends Record<keyof Events, unknown[]>> {
  private readonly target = new EventTarget();

  /**
   * Add a listener.
   *
   * @param name - The name of the event.
   * @param listener - Receives the event's arguments.
   * @param signal - Removes the listener when it aborts.
   * @returns This object, for chaining.
   */
  on<Name extends keyof Events & string>(
    name: Name,
    listener: (...args: Events[Name]) => void,
    signal?: AbortSignal,
  ): this {
    const handleEvent = (event: Event) => listener(...(event as CustomEvent<Events[Name]>).detail);
    this.target.addEventListener(name, handleEvent, { signal });
    return this;
  }

  protected emit<Name extends keyof Events & string>(name: Name, ...args: Events[Name]): void {
    this.target.dispatchEvent(new CustomEvent(name, { detail: args }));
  }
}
