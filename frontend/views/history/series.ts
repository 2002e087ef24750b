/** Starting the next meeting in a series, from the home page or from the meeting. */

import { type MeetingApi, fetchInstance } from "../../api";
import { element } from "../../dom";
import { attempt, explain } from "../messages";
import { recall, remember } from "../preferences";

export const NEXT = "Next meeting in this series";

export function offerNext(api: MeetingApi): void {
  attempt(async () => showForm(api, (await fetchInstance()).needs_key));
}

function showForm(api: MeetingApi, needsKey: boolean): void {
  const key = element("input", { type: "password", required: "" });
  key.value = recall("key") ?? "";
  const fault = element("p", { class: "notice error", role: "alert", hidden: "" });
  const start = element("button", { class: "primary" }, "Start the next meeting");
  const cancel = element("button", { type: "button" }, "Cancel");
  const form = element(
    "form",
    { class: "stack" },
    element("h2", {}, NEXT),
    element(
      "p",
      {},
      "It starts with this one's title, settings, glossary, open actions, and topics with their " +
        "summaries. It has links of its own, which do not open this meeting.",
    ),
    needsKey ? element("label", {}, "Instance key", key) : "",
    fault,
    element("div", { class: "row" }, start, cancel),
  );
  const dialog = element("dialog", { "aria-label": NEXT }, form);

  async function submit(): Promise<void> {
    const secret = needsKey ? key.value.trim() : undefined;
    start.disabled = true;
    try {
      const response = await api.request("POST", "/next", { key: secret });
      const { url } = (await response.json()) as { url: string };
      if (secret) remember("key", secret);
      dialog.close();
      location.assign(url);
    } catch (error) {
      fault.textContent = explain(error);
      fault.hidden = start.disabled = false;
      (needsKey ? key : start).focus();
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void submit();
  });
  cancel.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
