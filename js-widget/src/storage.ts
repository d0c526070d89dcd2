// Browser storage that falls back to memory: a frame may be denied it, and it may be full.

const PREFIX = "paragate:";
const KEEP_MS = 30 * 24 * 3600 * 1000;

export class Shelf {
  #memory = new Map<string, string>();
  #area: "localStorage" | "sessionStorage";

  constructor(area: "localStorage" | "sessionStorage") {
    this.#area = area;
  }

  read<T>(key: string): T | undefined {
    return this.#entry(key)?.[1] as T | undefined;
  }

  write(key: string, value: unknown): void {
    const entry = JSON.stringify([Date.now(), value]);
    this.#memory.set(key, entry);
    this.#use((area) => {
      area.setItem(PREFIX + key, entry);
      this.#memory.delete(key);
    });
  }

  remove(key: string): void {
    this.#memory.delete(key);
    this.#use((area) => area.removeItem(PREFIX + key));
  }

  keys(): string[] {
    return (this.#use(Object.keys) ?? [])
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => key.slice(PREFIX.length));
  }

  writtenAt(key: string): number {
    return this.#entry(key)?.[0] ?? 0;
  }

  #entry(key: string): [number, unknown] | undefined {
    const remembered = this.#memory.get(key);
    if (remembered) return JSON.parse(remembered);
    return this.#use((area) => JSON.parse(area.getItem(PREFIX + key) ?? "[]"));
  }

  #use<T>(action: (area: Storage) => T): T | undefined {
    try {
      return action(window[this.#area]);
    } catch {
      return undefined;
    }
  }
}

export const browserShelf = new Shelf("localStorage");
export const tabShelf = new Shelf("sessionStorage");

export function forgetOld(): void {
  for (const key of browserShelf.keys()) {
    if (Date.now() - browserShelf.writtenAt(key) > KEEP_MS) browserShelf.remove(key);
  }
}
