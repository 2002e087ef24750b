/** The two questions that topics ask: for a text, and for a topic. */

import { element } from "../../dom";
import { explain } from "../messages";
import { type Topic, labelOf } from "./model";

export type Choice = { topic: string } | { title: string };

type Run = (action: () => Promise<unknown>) => void;

/** It stays open, with what was typed, until an action succeeds or the person leaves it. */
function open(heading: string, fill: (run: Run, form: HTMLFormElement) => Node[]): void {
  const form = element("form", { class: "stack" });
  const dialog = element("dialog", { class: "topic-dialog", "aria-label": heading }, form);
  const fault = element("p", { class: "notice error", role: "alert", hidden: "" });
  const run: Run = (action) => {
    action().then(
      () => dialog.close(),
      (error: unknown) => {
        fault.textContent = explain(error);
        fault.hidden = false;
      },
    );
  };
  const parts = fill(run, form);
  const cancel = button("Cancel", () => dialog.close(), "quiet");
  const answers = element("div", { class: "row answers" }, parts.pop()!, cancel);
  form.append(element("h2", {}, heading), ...parts, fault, answers);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

export function button(label: string, act: () => void, classes = ""): HTMLButtonElement {
  const made = element("button", { type: "button", class: classes }, label);
  made.addEventListener("click", act);
  return made;
}

interface TextQuestion {
  heading: string;
  label: string;
  value: string;
  hint?: string;
  placeholder?: string;
  /** With none, it is one line. */
  rows?: number;
  save: (text: string) => Promise<unknown>;
}

export function askText({ heading, label, value, hint, rows, ...rest }: TextQuestion): void {
  open(heading, (run, form) => {
    const attributes = { dir: "auto", placeholder: rest.placeholder ?? "" };
    const field = rows
      ? element("textarea", { ...attributes, rows: String(rows) })
      : element("input", { ...attributes, maxlength: "300", required: "" });
    field.value = value;
    if (hint) field.ariaDescription = hint;
    form.onsubmit = (event) => {
      event.preventDefault();
      run(() => rest.save(field.value));
    };
    // Escape must not cost several lines of typing; a second press leaves.
    form.parentElement!.addEventListener("cancel", (event) => {
      if (rows && field.value !== value) event.preventDefault();
    });
    return [
      element("label", {}, label, field),
      ...(hint ? [element("p", { class: "hint" }, hint)] : []),
      element("button", { class: "primary" }, "Save"),
    ];
  });
}

interface TopicQuestion {
  heading: string;
  topics: readonly Topic[];
  chosen: string | null;
  save: (choice: Choice) => Promise<unknown>;
  /** One more thing that can be done. */
  other?: { label: string; act: () => Promise<unknown> };
}

export function askTopic({ heading, topics, chosen, save, other }: TopicQuestion): void {
  open(heading, (run, form) => {
    const choices = topics.map((topic) => {
      const choice = button(labelOf(topic), () => run(() => save({ topic: topic.id })), "quiet");
      choice.dir = "auto";
      if (topic.origin === "previous" && !topic.ranges.length)
        choice.append(element("span", { class: "hint" }, "from last time"));
      choice.autofocus = topic.id === chosen;
      choice.ariaCurrent = String(topic.id === chosen);
      return choice;
    });
    const title = element("input", { dir: "auto", maxlength: "300", required: "" });
    form.onsubmit = (event) => {
      event.preventDefault();
      run(() => save({ title: title.value }));
    };
    return [
      element("div", { class: "topic-choices" }, ...choices),
      ...(other ? [button(other.label, () => run(other.act))] : []),
      element("label", {}, "Or a new topic", title),
      element("button", {}, "Use the new topic"),
    ];
  });
}
