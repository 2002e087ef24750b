import { afterEach, expect, test, vi } from "vitest";

import { inOwnZone, withOwnZone } from "./local-time";

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["Europe/Prague", "2027-01-05T09:00", "+01:00"],
  ["Europe/Prague", "2027-07-05T09:00", "+02:00"],
  ["America/St_Johns", "2027-01-05T23:45", "-03:30"],
])("in %s, %s is at %s", (zone, wallClock, offset) => {
  vi.stubEnv("TZ", zone);
  expect(withOwnZone(wallClock)).toBe(`${wallClock}:00${offset}`);
  expect(inOwnZone(withOwnZone(wallClock))).toBe(wallClock);
});
