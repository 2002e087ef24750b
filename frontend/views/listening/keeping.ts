/** Says whether speech is kept and until when, and lets the owner change that. */

import type { MeetingApi } from "../../api";
import { element, setText } from "../../dom";
import { attempt } from "../messages";
import { type AudioStatus, keptFor } from "./wording";

export class Keeping {
  readonly root = element("p", { class: "keeping hint" });
  private readonly text = element("span");
  private readonly how = element("span", { class: "how" }, "Click a line's time to hear it.");
  private readonly button = element("button", { class: "source for-owner", hidden: "" });
  private status: AudioStatus = { keep: true, since: null };

  constructor(
    private readonly api: MeetingApi,
    private readonly days: number,
  ) {
    this.how.hidden = true;
    this.root.append(this.text, this.how, this.button);
    this.button.addEventListener("click", () =>
      this.status.since ? this.confirmDeletion() : this.set(!this.status.keep),
    );
  }

  show(status: AudioStatus): void {
    this.status = status;
    setText(this.text, keptFor(status, this.days));
    setText(this.button, status.keep ? "Keep no audio" : "Keep audio from now on");
    this.how.hidden = !status.since;
    this.button.hidden = !this.days;
  }

  private set(keep: boolean): void {
    attempt(() => this.api.request("PUT", "/audio", { keep }));
  }

  private confirmDeletion(): void {
    const confirm = element("button", { class: "danger" }, "Delete the audio");
    const cancel = element("button", { class: "quiet", autofocus: "" }, "Cancel");
    const effect =
      "This deletes the meeting's audio for everyone, for good, and none is kept from now on. " +
      "The transcript and the minutes stay.";
    const dialog = element(
      "dialog",
      { "aria-labelledby": "keeping-heading" },
      element(
        "div",
        { class: "stack" },
        element("h2", { id: "keeping-heading" }, "Keep no audio?"),
        element("p", {}, effect),
        element("div", { class: "row" }, confirm, cancel),
      ),
    );
    confirm.addEventListener("click", () => this.set(false));
    for (const button of [confirm, cancel]) button.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
  }
}
