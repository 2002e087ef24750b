/** The More menu. */

import { byId, element } from "../dom";

/** The entry is returned, so that it can be given a class such as `for-editors`. */
export function addTool(label: string, hint: string, run: () => void): HTMLButtonElement {
  const button = element(
    "button",
    { class: "choice quiet" },
    `${label} `,
    element("span", { class: "hint" }, hint),
  );
  button.addEventListener("click", () => {
    byId("more").hidePopover();
    run();
  });
  byId("more").append(button);
  return button;
}
