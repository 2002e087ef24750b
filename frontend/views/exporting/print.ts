/** Prints a page that the server wrote. It cannot be opened by address, as it needs the token. */

import { element } from "../../dom";

let frame: HTMLIFrameElement | undefined;

export function printPage(html: string): void {
  // The frame inherits this page's content policy, which allows a style sheet only by nonce.
  const nonce = document.querySelector<HTMLElement>("meta[property=csp-nonce]")?.nonce ?? "";
  const made = element("iframe", {
    class: "printed",
    "aria-hidden": "true",
    tabindex: "-1",
    sandbox: "allow-same-origin allow-modals",
    srcdoc: html.replace("<style>", `<style nonce="${nonce}">`),
  });
  made.addEventListener("load", () => made.contentWindow?.print());
  // Some browsers return from print() at once, so a frame stays until the next one.
  frame?.remove();
  frame = made;
  document.body.append(made);
}
