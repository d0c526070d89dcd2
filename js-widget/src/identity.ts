// Who is working on what, from the options and the page's URL.

import type { Options } from "./widget.d";

export interface Identity {
  server: string;
  token: string | undefined;
  project: string | undefined;
  worker: string | undefined;
  submission: string | undefined;
  study: string | undefined;
  preview: boolean;
}

// Turkle's marker, or a placeholder such as {{%PROLIFIC_PID%}} that no platform filled in.
const NOT_AN_ID = /^ASSIGNMENT_ID_NOT_AVAILABLE$|^\{\{.*\}\}$/;

export function identify(options: Options, ownServer: string): Identity {
  if (!options.project && !options.token) throw new Error("Paragate needs a project or a token");
  const query = new URLSearchParams(location.search);
  const find = (given: string | undefined, ...names: string[]) =>
    [given, ...names.map((name) => query.get(name))].find(Boolean)?.toString();
  const worker = find(options.worker, "workerId", "PROLIFIC_PID");
  const submission = find(options.submission, "assignmentId", "SESSION_ID");
  const preview =
    options.preview ??
    (!options.token && [worker, submission].some((id) => NOT_AN_ID.test(id ?? "")));
  return {
    server: (options.server ?? ownServer).replace(/\/$/, ""),
    token: options.token || undefined,
    project: options.project,
    worker: preview ? undefined : worker,
    submission: preview ? undefined : submission,
    study: preview ? undefined : find(options.study, "STUDY_ID"),
    preview,
  };
}
