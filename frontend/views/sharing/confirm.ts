/** Asks before something that cannot be undone. */

import { element } from "../../dom";
import { explain } from "../messages";

export interface Question {
  heading: string;
  body: (Node | string)[];
  verb: string;
  /** While it runs, and if it fails, the dialog stays open. */
  run: () => Promise<unknown>;
}

export function confirmFirst({ heading, body, verb, run }: Question): void {
  const fault = element("p", { class: "notice error", role: "alert", hidden: "" });
  const agree = element("button", { class: "danger" }, verb);
  const cancel = element("button", { class: "quiet", autofocus: "" }, "Cancel");
  const dialog = element(
    "dialog",
    { class: "confirm-first", role: "alertdialog", "aria-label": heading },
    element(
      "div",
      { class: "stack" },
      element("h2", {}, heading),
      ...body.map((part) => (typeof part === "string" ? element("p", {}, part) : part)),
      fault,
      element("div", { class: "row answers" }, agree, cancel),
    ),
  );
  agree.addEventListener("click", () => {
    agree.disabled = true;
    run().then(
      () => dialog.close(),
      (error: unknown) => {
        fault.textContent = explain(error);
        fault.hidden = agree.disabled = false;
        agree.focus();
      },
    );
  });
  cancel.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
