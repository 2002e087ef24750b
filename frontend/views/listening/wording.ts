/** What the page says of the speech that is kept. */

import type { Access } from "../sharing/pass";

export interface AudioStatus {
  keep: boolean;
  /** When the oldest of it was kept, if there is any. */
  since: string | null;
}

const DAY_MS = 86_400_000;

/** How long the server keeps speech, and a meeting after its last change. */
export interface Terms {
  days: number;
  retention: Pick<Access, "retention_days" | "expires_at">;
}

export function keptFor({ keep, since }: AudioStatus, terms: Terms, locale?: string): string {
  const { days, retention } = terms;
  if (!days) return "This server keeps no audio.";
  if (!keep) return "This meeting keeps no audio.";
  const goesFirst = (retention.retention_days ?? Infinity) < days;
  const span = `${goesFirst ? "up to " : ""}${days === 1 ? "a day" : `${days} days`}`;
  if (!since) return `Speech is kept for ${span}, to listen to.`;
  const deleted = retention.expires_at ? Date.parse(retention.expires_at) : Infinity;
  const until = new Date(Math.min(Date.parse(since) + days * DAY_MS, deleted));
  return `Speech is kept until ${until.toLocaleDateString(locale, { dateStyle: "medium" })}.`;
}
