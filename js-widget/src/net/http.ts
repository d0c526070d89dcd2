import type { Problem } from "../widget.d";

const TIMEOUT_MS = 15_000;
// Browsers refuse to let larger requests outlive their page.
const KEEPALIVE_BYTES = 60_000;

export interface Call {
  url: string;
  token?: string | undefined;
  body?: unknown;
}

/** Resolves to the answer's JSON. Whatever goes wrong, it rejects with a Problem. */
export async function request<T>({ url, token, body }: Call, outlivePage = false): Promise<T> {
  const json = JSON.stringify(body);
  let problem: Problem = { status: 0, detail: "The server did not answer." };
  try {
    const response = await fetch(url, {
      method: json ? "POST" : "GET",
      body: json,
      headers: {
        ...(json && { "Content-Type": "application/json" }),
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      credentials: "omit",
      referrerPolicy: "no-referrer",
      keepalive: outlivePage && new Blob([json]).size < KEEPALIVE_BYTES,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    // An answer that is not JSON is a proxy's or a portal's, and counts as no answer.
    const answer = await response.json();
    if (response.ok) return answer;
    problem = { ...problem, ...answer, status: response.status };
  } catch {}
  throw problem;
}

export const isFinal = ({ status }: Problem): boolean =>
  status >= 400 && status < 500 && status !== 408 && status !== 429;
