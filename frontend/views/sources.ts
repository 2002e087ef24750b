/** How anything cites its lines. */

import { element } from "../dom";
import { clock } from "./clock";
import type { Session } from "./pane";

/** Shows the time of the first of these lines, which is the most telling. */
export function sourceButton(session: Session, ids: readonly string[]): HTMLButtonElement {
  const start = session.records.utterances.get(ids[0] ?? "")?.start ?? null;
  const label = start === null ? "Source" : clock(start);
  const button = element(
    "button",
    { class: "source", type: "button", "aria-label": `${label}: show in the transcript` },
    label,
  );
  button.addEventListener("click", () => session.showSources(ids));
  return button;
}
