import { expect, test } from "vitest";

import { keptFor } from "./wording";

test.each([
  [true, null, 30, "Speech is kept for 30 days, to listen to."],
  [true, "2027-01-05T12:00:00", 30, "Speech is kept until 4 Feb 2027."],
  [false, null, 30, "This meeting keeps no audio."],
  [true, "2027-01-05T12:00:00", 0, "This server keeps no audio."],
])("keep %s since %s for %d days", (keep, since, days, text) => {
  expect(keptFor({ keep, since }, days, "en-GB")).toBe(text);
});
