/** The home page: starts a meeting, and shows the earlier ones. */

import { ApiError, fetchInstance, request } from "../api";
import { byId } from "../dom";
import { mountHistory } from "./history";
import { languageOptions } from "./languages";
import { explain } from "./messages";
import { applyTheme, askForSample, recall, remember } from "./preferences";

const SAMPLE = { title: "Sample meeting (synthetic voices)", language: "en", word_count: 60 };

const form = byId<HTMLFormElement>("start");
const language = byId<HTMLSelectElement>("language");
const key = byId<HTMLInputElement>("key");
const fault = byId("fault");

function setBusy(busy: boolean): void {
  for (const button of form.querySelectorAll("button")) button.disabled = busy;
}

function showFault(message: string): void {
  fault.textContent = message;
  fault.hidden = false;
}

function takeKeyFromLink(): void {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  if (given) {
    remember("key", given);
    history.replaceState(null, "", location.pathname);
  }
  key.value = recall("key") ?? "";
}

async function start(fields: object): Promise<void> {
  if (!form.reportValidity()) return;
  const secret = key.required ? key.value.trim() : null;
  setBusy(true);
  try {
    // Anything else cannot go into a header, and so is not the key.
    if (secret && !/^[ -~]+$/.test(secret)) throw new ApiError(401, "");
    const response = await request("POST", "/api/meetings", secret, fields);
    const { id, url } = (await response.json()) as { id: string; url: string };
    if (secret) remember("key", secret);
    if (fields === SAMPLE) askForSample(id);
    location.assign(url);
  } catch (error) {
    const wrongKey = error instanceof ApiError && error.status === 401;
    showFault(
      wrongKey ? "That is not this server's instance key. Check it and try again." : explain(error),
    );
    if (wrongKey) key.select();
    setBusy(false);
  }
}

async function load(): Promise<void> {
  const instance = await fetchInstance();
  language.replaceChildren(...languageOptions(instance));
  const last = recall("language");
  language.value = last && last in instance.languages ? last : "en";
  byId("key-field").hidden = !instance.needs_key;
  key.required = instance.needs_key;
  setBusy(false);
}

applyTheme();
takeKeyFromLink();
mountHistory();
addEventListener("hashchange", takeKeyFromLink);
// The Back button may bring the page back as it was left.
addEventListener("pageshow", (event) => event.persisted && setBusy(false));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  remember("language", language.value);
  const title = byId<HTMLInputElement>("title").value.trim();
  void start({ title: title || undefined, language: language.value });
});
byId("sample").addEventListener("click", () => void start(SAMPLE));
load().catch(() =>
  showFault("The server cannot be reached. Check that it is running, and reload."),
);
