/** Which lines of the transcript are hidden (docs/api.md, "Text"). */

import type { Utterance } from "../api";
import type { Line, Lines } from "./lines";

type Heard = Pick<Utterance, "id" | "text" | "edited" | "withdrawn">;

/**
 * The text is compared too, as an edit made offline or just now has not reached the record.
 * A read-only link is not told a withdrawn line's text.
 */
export function isWithdrawn(line: Line, { text, edited, withdrawn }: Heard): boolean {
  return withdrawn && !edited && (!text || ["", text.trim()].includes(line.text.trim()));
}

/** `held` is the id of the line with the caret, which must not vanish under a person's hands. */
export function hiddenUtterances(
  lines: Lines,
  utterances: Iterable<Heard>,
  held: string | null,
): Set<Line> {
  const hidden = new Set<Line>();
  for (const utterance of utterances) {
    if (!utterance.withdrawn || utterance.id === held) continue;
    const line = lines.all[lines.indexOf(utterance.id) ?? -1];
    if (line && isWithdrawn(line, utterance)) hidden.add(line);
  }
  return hidden;
}
