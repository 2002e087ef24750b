import { expect, test } from "vitest";

import { Lines, marker } from "./lines";
import { hiddenUtterances } from "./withdrawn";

const ECHO = { id: "7", text: "An echo.", edited: false, withdrawn: true };

test.each([
  ["is hidden", "An echo.", {}, null, true],
  ["is hidden with spaces around it", " An echo. ", {}, null, true],
  ["is hidden once blanked", "", {}, null, true],
  ["is hidden with the caret elsewhere", "An echo.", {}, "8", true],
  ["is hidden for a reader, who is not told its text", "An echo.", { text: "" }, null, true],
  ["shows under the caret", "An echo.", {}, "7", false],
  ["shows with an edit that the server has not seen", "No echo.", {}, null, false],
  ["shows with an edit that it has", "No echo.", { text: "No echo.", edited: true }, null, false],
  ["shows once restored", "An echo.", { withdrawn: false }, null, false],
])("a withdrawn line %s", (_, text, record, held, isHidden) => {
  const lines = new Lines();
  lines.apply([{ from: 0, to: 0, insert: `${marker("7")}${text}\n${marker("8")}An echo.\n` }]);
  const gone = { ...ECHO, id: "9" };
  const hidden = hiddenUtterances(lines, [{ ...ECHO, ...record }, gone], held);
  expect([...hidden].map((line) => line.id)).toEqual(isHidden ? ["7"] : []);
});
