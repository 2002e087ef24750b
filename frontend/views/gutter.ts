/** The margin beside the transcript is as wide as its times and names need. */

import { byId } from "../dom";
import type { Session } from "./pane";

export function fitGutter(session: Session): void {
  const pane = byId("transcript");
  let isTimed = false;
  session.onChanges(({ utterances }) => {
    if (!utterances.length) return;
    isTimed ||= utterances.some(({ start }) => start !== null);
    pane.classList.toggle("untimed", !isTimed);
    const letters = Math.max(0, ...session.records.speakers.map((name) => name.length));
    pane.style.setProperty("--letters", letters ? String(letters) : null);
  });
}
