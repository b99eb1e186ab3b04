/** Carries the news of a change between replicas. */
export interface Relay {
  /** Tells the other replicas, soon. */
  send(projectId: string): void;
  /** Whether anything here wants their news. An idle server leaves its database idle. */
  setListening(wanted: boolean): void;
  close(): Promise<void>;
}

export interface RelayEvents {
  onChange(projectId: string): void;
  /** The relay has begun to listen, so whatever changed before went unheard. */
  onListening(): void;
}

/**
 * Says that a project has changed, on any replica. It is a hint to look again: several changes may come as one, it
 * may come for nothing, and a replica that is killed just after a commit never sends it.
 */
export class Changes {
  private readonly listeners = new Map<string, Set<() => void>>();
  private readonly relay?: Relay;

  constructor(openRelay?: (events: RelayEvents) => Relay) {
    this.relay = openRelay?.({
      onChange: (projectId) => this.fire(projectId),
      onListening: () => {
        for (const projectId of this.listeners.keys()) this.fire(projectId);
      },
    });
  }

  /** Subscribe first and read second, and no change is missed. Returns the function that unsubscribes. */
  subscribe(projectId: string, listener: () => void): () => void {
    const ofProject = this.listeners.get(projectId) ?? new Set();
    this.listeners.set(projectId, ofProject.add(listener));
    this.relay?.setListening(true);
    return () => {
      if (!ofProject.delete(listener) || ofProject.size > 0) return;
      this.listeners.delete(projectId);
      this.relay?.setListening(this.listeners.size > 0);
    };
  }

  /** After the commit. */
  announce(projectId: string): void {
    this.fire(projectId);
    this.relay?.send(projectId);
  }

  async close(): Promise<void> {
    await this.relay?.close();
  }

  private fire(projectId: string): void {
    for (const listener of [...(this.listeners.get(projectId) ?? [])]) listener();
  }
}
