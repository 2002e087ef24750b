/** Between a moment and what a date field holds, which is this computer's wall-clock time. */

const MINUTE_MS = 60_000;

export function inOwnZone(moment: string): string {
  const date = new Date(moment);
  return new Date(+date - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
}

/** The offset is that of the day itself, which summer time may make another than today's. */
export function withOwnZone(wallClock: string): string {
  const ahead = -new Date(wallClock).getTimezoneOffset();
  const offset = new Date(Math.abs(ahead) * MINUTE_MS).toISOString().slice(11, 16);
  return `${wallClock}:00${ahead < 0 ? "-" : "+"}${offset}`;
}
