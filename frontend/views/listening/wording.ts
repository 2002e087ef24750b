/** What the page says of the speech that is kept. */

export interface AudioStatus {
  keep: boolean;
  /** When the oldest of it was kept, if there is any. */
  since: string | null;
}

const DAY_MS = 86_400_000;

export function keptFor({ keep, since }: AudioStatus, days: number, locale?: string): string {
  if (!days) return "This server keeps no audio.";
  if (!keep) return "This meeting keeps no audio.";
  if (!since) return `Speech is kept for ${days === 1 ? "a day" : `${days} days`}, to listen to.`;
  const until = new Date(Date.parse(since) + days * DAY_MS);
  return `Speech is kept until ${until.toLocaleDateString(locale, { dateStyle: "medium" })}.`;
}
