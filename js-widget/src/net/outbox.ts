// Submitted work is written down first, then sent until the server acknowledges or refuses it.
// A parcel is one self-contained request, so any later page on this origin can finish the job.

import { browserShelf } from "../storage";
import type { Confirmation, Delivery, Problem } from "../widget.d";
import { Backoff } from "./backoff";
import { type Call, isFinal, request } from "./http";

const PREFIX = "unsent:";

export interface Parcel extends Call {
  /** Stored drafts that are not needed once this has arrived. */
  draftsKey: string;
}

const watchers = new Map<string, (delivery: Delivery) => void>();
const sending = new Set<string>();

export const isUnsent = (id: string): boolean => !!browserShelf.read(PREFIX + id);

export function watchDelivery(id: string, watcher: (delivery: Delivery) => void): void {
  watchers.set(PREFIX + id, watcher);
}

/** A newer parcel replaces an unsent one with the same id. */
export function post(id: string, parcel: Parcel): void {
  browserShelf.write(PREFIX + id, parcel);
  deliver(PREFIX + id);
}

export function resumeDeliveries(): void {
  for (const key of browserShelf.keys()) if (key.startsWith(PREFIX)) deliver(key);
}

function deliver(key: string): void {
  if (sending.has(key)) return;
  sending.add(key);
  let parcel: Parcel;
  const backoff = new Backoff(attempt);
  const finish = (delivery: Delivery) => {
    sending.delete(key);
    browserShelf.remove(key);
    watchers.get(key)?.(delivery);
  };
  function attempt(): void {
    // Another tab may have delivered it meanwhile. Sending it again fetches the confirmation.
    parcel = browserShelf.read<Parcel>(key) ?? parcel;
    request<Confirmation>(parcel, true).then(
      (confirmation) => {
        browserShelf.remove(parcel.draftsKey);
        finish({ outcome: "delivered", confirmation });
      },
      (problem: Problem) => {
        if (isFinal(problem)) return finish({ outcome: "refused", problem });
        backoff.retry();
        watchers.get(key)?.({ outcome: "retrying", problem });
      },
    );
  }
  attempt();
}
