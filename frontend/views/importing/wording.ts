/** What the page says of an import. */

import type { ImportStatus } from "../../api";

export interface Report {
  text: string;
  /** From 0 to 1, or null where it cannot be told. A failure has none. */
  progress?: number | null;
  action?: "Cancel" | "Dismiss";
}

const called = (names: string[]): string =>
  names.length === 1 ? `“${names[0]}”` : `${names.length} tracks`;

export const uploading = (names: string[], progress: number): Report => ({
  text: `Uploading ${called(names)}. The page that sends it must stay open.`,
  progress,
  action: "Cancel",
});

export const failure = (cause: string): Report => ({
  text: `Nothing was imported. ${cause}`,
  action: "Dismiss",
});

/** Null when there is nothing more to say. */
export function report(status: ImportStatus | null): Report | null {
  if (!status) return null;
  const { names, progress, is_transcript: isText } = status;
  const action = status.can_cancel ? "Cancel" : undefined;
  switch (status.state) {
    case "uploading":
      return uploading(names, progress);
    case "reading":
      return { text: `Reading ${called(names)}…`, progress: isText ? null : progress, action };
    case "waiting":
      return {
        text: `${called(names)} will be added once nothing is being recorded.`,
        progress: null,
        action,
      };
    case "adding":
      return {
        text: `${isText ? "Adding" : "Transcribing"} ${called(names)}. It goes on if you close this page.`,
        progress,
        action,
      };
    case "writing":
      return { text: `Writing the minutes of ${called(names)}…`, progress: null };
    case "undoing":
      return { text: `Taking out the lines of ${called(names)}…`, progress: null };
    case "failed":
      return failure(status.error ?? "");
    default:
      return null;
  }
}

export function ending({ state, names }: ImportStatus): string | null {
  if (state === "cancelled") return "The import was cancelled.";
  return state === "done" ? `Imported ${called(names)}.` : null;
}

export const isUnderWay = (status: ImportStatus | null): boolean =>
  report(status)?.progress !== undefined;
