/** Small pieces of markup that the correcting tools share. */

import { element } from "../../dom";
import { attempt } from "../messages";
import type { Undo } from "./replacing";

export function button(label: string, run: () => void, attributes = {}): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", run);
  return made;
}

export const checkbox = (): HTMLInputElement => element("input", { type: "checkbox" });

/** Makes `all` tick and clear the boxes, and show their state. The result counts the ticks. */
export function tieToAll(all: HTMLInputElement, boxes: HTMLInputElement[]): () => number {
  all.oninput = () => boxes.forEach((box) => (box.checked = all.checked));
  return () => {
    const ticked = boxes.filter((box) => box.checked).length;
    all.checked = ticked > 0 && ticked === boxes.length;
    all.indeterminate = ticked > 0 && !all.checked;
    return ticked;
  };
}

/** Says in `status` what was done, with a button that takes it back. */
export function showDone(status: HTMLElement, message: string, undo: Undo): void {
  const again = button("Undo", () =>
    attempt(async () => {
      await undo();
      status.replaceChildren("Undone.");
      status.tabIndex = -1;
      status.focus();
    }),
  );
  status.replaceChildren(`${message} `, again);
}

/** A modal dialog, which leaves the page once it is closed. */
export function openDialog(kind: string, title: string, ...content: Node[]): HTMLDialogElement {
  const close = button("Close", () => dialog.close(), { class: "quiet" });
  const dialog = element(
    "dialog",
    { class: `correcting ${kind}`, "aria-label": title },
    element("header", {}, element("h2", {}, title), close),
    ...content,
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
