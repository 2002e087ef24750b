/** The meeting page: puts its parts together. */

import * as Y from "yjs";

import { type Changes, type Instance, type MeetingApi, fetchInstance } from "../api";
import { byId } from "../dom";
import { Connection, type Link } from "../editor/connection";
import { Presence } from "../editor/presence";
import { mountRecorder } from "../recorder";
import { mountCorrecting } from "./correcting";
import { mountAsk } from "./ask";
import { mountBoard } from "./board";
import { download, mountExport } from "./export";
import { fitGutter } from "./gutter";
import { mountHistory } from "./history/meeting";
import { mountInterim } from "./interim";
import { mountImport } from "./importing";
import { Listening } from "./listening";
import { attempt } from "./messages";
import { Minutes } from "./minutes";
import { mountRetry, showLink, showNotices } from "./notices";
import { Outcomes } from "./outcomes";
import type { Session } from "./pane";
import { mountPeople, showRoom } from "./people";
import { applyTheme, takeSampleRequest } from "./preferences";
import { Records, stands } from "./records";
import { mountReview } from "./review";
import { Settings } from "./settings";
import { followLink, mountSharing } from "./sharing";
import { eraseCopies, keepCopy } from "./sharing/copy";
import { enter } from "./sharing/entrance";
import { mountMenu } from "./sharing/menu";
import type { Pass, Role } from "./sharing/pass";
import { bringIntoSight, markTab, mountTabs, showView } from "./tabs";
import { Transcript } from "./transcript";

const RETRY_MS = 2_000;

class MeetingPage implements Session {
  readonly doc = new Y.Doc();
  readonly presence = new Presence(this.doc);
  readonly records = new Records();
  readonly connection: Connection;
  private readonly transcript: Transcript;
  private readonly minutes: Minutes;
  private readonly outcomes: Outcomes;
  private readonly recorder: ReturnType<typeof mountRecorder>;
  private readonly listeners: ((changes: Changes) => void)[] = [];
  private settings: Settings | null = null;
  private listening: Listening | null = null;
  private link: Link = "connecting";
  private keptOnDisk = false;

  constructor(
    readonly api: MeetingApi,
    private readonly pass: Pass,
  ) {
    const { edition } = pass.access;
    this.connection = new Connection({
      url: `${location.origin.replace(/^http/, "ws")}/api/meetings/${api.id}/socket`,
      greeting: () => ({ token: api.token, edition }),
      readOnly: this.role === "read",
      awareness: this.presence.awareness,
      onChanges: (changes) => this.take(changes),
      onLink: (link, refusal) => this.setLink(link, refusal),
    });
    this.transcript = new Transcript(this);
    this.minutes = new Minutes(this);
    this.outcomes = new Outcomes(this, (id) => this.transcript.indexOf(id));
    this.linkPanes();
    mountCorrecting(this, this.transcript.editor, this.minutes.editor);
    this.recorder = mountRecorder({
      api,
      readOnly: this.role === "read",
      isShutOut: () => this.link === "replaced",
      name: () => this.presence.me.name,
      askName() {
        byId("people").showPopover();
        byId("name").focus();
      },
      controls: byId("recorder-controls"),
      panel: byId("recorder-panel"),
    });
    mountPeople(this.presence);
    mountExport(this);
    fitGutter(this);
    mountInterim(this);
    mountRetry(api);
    mountHistory(this);
    mountImport(this);
    mountAsk(this);
    mountReview(this);
    mountBoard(this);
    mountTabs();
    mountSharing(this, pass);
  }

  get role(): Role {
    return this.pass.role;
  }

  async start(): Promise<void> {
    this.transcript.refresh();
    this.minutes.refresh();
    // The stored copy comes first, so that only what the server lacks is sent.
    this.keptOnDisk = await keepCopy(this.pass, this.doc);
    const instance = await this.fetchInstance();
    mountMenu(this.pass, instance.public_url);
    this.settings = new Settings(this.api, instance, (shown) => {
      this.transcript.showDetails(shown);
      this.minutes.showDetails(shown);
    });
    const terms = () => ({ days: instance.audio_days, retention: this.pass.access });
    this.listening = new Listening(this, this.transcript, terms);
    this.connection.start();
    for (const change of ["online", "offline"])
      addEventListener(change, () => this.connection.reconnect());
  }

  private async fetchInstance(): Promise<Instance> {
    for (;;) {
      try {
        return await fetchInstance();
      } catch {
        this.setLink("offline", "");
        await new Promise((done) => setTimeout(done, RETRY_MS));
      }
    }
  }

  onChanges(listener: (changes: Changes) => void): void {
    this.listeners.push(listener);
  }

  showSources(ids: readonly string[]): void {
    this.highlight(ids, [], []);
    bringIntoSight("transcript");
  }

  showPoint(id: string): void {
    this.highlight([], [id], []);
    showView("points");
  }

  showOutcome(id: string): void {
    this.highlight(this.records.outcomes.get(id)?.sources ?? [], [], [id]);
    bringIntoSight("outcomes");
  }

  playSources(ids: readonly string[]): void {
    this.listening?.playSources(ids);
  }

  private highlight(lines: readonly string[], points: string[], items: string[]): void {
    this.transcript.highlight(lines);
    markTab("transcript", lines.length > 0);
    this.minutes.highlight(points);
    this.outcomes.highlight(items);
  }

  private linkPanes(): void {
    const { transcript, minutes, outcomes, records } = this;
    const highlight = this.highlight.bind(this);
    transcript.onSummarize = (id) => this.showPoint(id);
    transcript.onAdd = (id) => {
      highlight([], [], [id]);
      bringIntoSight("outcomes");
    };
    transcript.onVisit = (id) => {
      const points = [...records.points.values()].filter((each) => each.passage.includes(id ?? ""));
      const items = [...records.outcomes.values()].filter((each) =>
        each.sources.includes(id ?? ""),
      );
      highlight(
        [],
        points.map((point) => point.id),
        items.filter(stands).map((item) => item.id),
      );
    };
    minutes.onVisit = (id) => {
      const point = records.points.get(id ?? "");
      highlight(point?.sources.length ? point.sources : (point?.passage ?? []), [], []);
      // The point is under the pointer, so it must not move.
      minutes.highlight(point ? [point.id] : [], false);
    };
    outcomes.onVisit = (item, jump) => {
      highlight(item?.sources ?? [], [], item ? [item.id] : []);
      if (jump) bringIntoSight("transcript");
      if (jump) this.playSources(item?.sources ?? []);
    };
  }

  /** A reader's pads come without their hidden lines, so one that shows again takes a new copy. */
  private lacksText({ utterances, points }: Changes): boolean {
    const known = this.records.utterances;
    const back = utterances.filter((line) => stands(line) && !stands(known.get(line.id) ?? line));
    return (
      back.some(({ id }) => !this.transcript.has(id)) ||
      points.some(({ id, versions }) =>
        Object.keys(versions).some((number) => !this.minutes.has(`${id}.${number}`)),
      )
    );
  }

  private take(changes: Changes): void {
    if (this.role === "read" && this.lacksText(changes)) return location.reload();
    if (this.records.take(changes)) {
      this.transcript.refresh();
      this.minutes.refresh();
      this.outcomes.refresh();
    }
    showRoom(this.records);
    this.settings?.show(changes.status);
    showNotices(this.link, changes.status, this.keptOnDisk);
    this.recorder.update(changes.status);
    for (const listener of this.listeners) listener(changes);
    if (takeSampleRequest(this.api.id)) this.recorder.playSample();
  }

  private setLink(link: Link, refusal: string): void {
    this.link = link;
    showLink(link);
    showNotices(link, this.records.status, this.keptOnDisk);
    followLink(link, this.pass, () => this.downloadText());
    if (link === "restored" && !this.connection.hasUnsaved) location.reload();
    else if (link === "restored" || link === "refused") this.offerRescue(refusal);
  }

  private downloadText(): void {
    const text = `Minutes\n\n${this.minutes.plainText()}\nTranscript\n\n${this.transcript.plainText()}`;
    download(new Blob([text], { type: "text/plain" }), this.records.status?.title, "txt");
  }

  /** The refused edits stay in the pads and on disk until the person has a copy of them. */
  private offerRescue(refusal: string): void {
    byId("refusal").textContent = refusal;
    byId("refused").hidden = false;
    byId("rescue").onclick = () => {
      this.downloadText();
      byId<HTMLButtonElement>("discard").disabled = false;
    };
    byId("discard").onclick = () =>
      attempt(async () => {
        await eraseCopies(this.api.id);
        location.reload();
      });
  }
}

applyTheme();
// Pasting the right link over a wrong one changes only the part after the #, which loads nothing.
addEventListener("hashchange", () => location.reload());
void enter().then((pass) => pass && new MeetingPage(pass.api, pass).start());
