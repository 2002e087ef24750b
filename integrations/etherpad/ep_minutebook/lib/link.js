"use strict";
/** A meeting and its two pads: when to look at them, and what to tell people. */

const { idOf } = require("./atext");
const { HEADING, SHARED } = require("./identity");
const { Meeting, Problem, ROLES } = require("./meeting");
const pads = require("./pads");
const { Sync } = require("./sync");

const LIVE_MS = 500;
const RETRY_MS = 2000;
const UNWATCHED_MS = 30_000;
const SLEEP_AFTER_MS = 24 * 3600_000;

/**
 * @typedef {object} Owner
 * @property {() => string} url Minutebook's.
 * @property {(record: LinkRecord) => Promise<void>} save
 * @property {(link: Link, why: string) => Promise<void>} unlink
 * @property {(link: Link, error: unknown) => void} report The link's problem has changed.
 */

class Link {
  /** @type {{meeting: Meeting, syncs: Record<Role, Sync>} | null} Null while it sleeps. */
  #awake = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #dueAt = Infinity;
  #activeAt = Date.now();
  #stopped = false;
  /** @type {string | null} */
  problem = null;

  /** @param {LinkRecord} record @param {Owner} owner */
  constructor(record, owner) {
    this.record = record;
    this.owner = owner;
  }

  /** @param {Role} role @returns {LinkStatus} */
  status(role) {
    const title = this.#awake?.meeting.title ?? "";
    return { role, title, problem: this.problem, transcriptPad: this.record.pads.transcript };
  }

  /** Someone has opened or changed a pad. */
  wake() {
    this.#activeAt = Date.now();
    this.#schedule(this.#awake ? LIVE_MS : 0);
  }

  /** @param {Role} role @param {string[]} tags */
  hold(role, tags) {
    for (const id of this.#ids(tags)) this.#awake?.syncs[role].hold(id);
  }

  /** @param {string[]} tags */
  summarize(tags) {
    return this.#inTurn(async () => {
      await this.#round(true);
      const { meeting } = this.#open();
      await meeting.refresh();
      const { lines } = meeting.sides.transcript;
      const sources = this.#ids(tags).filter((id) => lines.get(id)?.shown);
      if (!sources.length) throw new Problem("Select some lines of the transcript first.");
      await meeting.summarize(sources);
    });
  }

  /** Resolves once nothing is under way. */
  stop() {
    this.#stopped = true;
    clearTimeout(this.#timer);
    return this.#queue;
  }

  /** Leaves the pads as ordinary ones, with their text. @param {string} [except] */
  async release(except) {
    const { key } = this.record;
    for (const role of ROLES) {
      const padId = this.record.pads[role];
      const pad = padId === except ? null : await pads.find(padId);
      if (pad?.minutebook?.key !== key) continue;
      await pads.edit(pad, key, role, (lines) => {
        delete pad.minutebook;
        const place = lines.findLastIndex(
          ({ ids, text }) => ids[0] === HEADING && text.endsWith(SHARED),
        );
        const text = lines[place]?.text.slice(0, -SHARED.length);
        return new Map(text ? [[place, { text }]] : []);
      });
    }
  }

  /** @param {string[]} tags */
  #ids(tags) {
    return [...new Set(tags)].flatMap((tag) => idOf(tag, this.record.key) ?? []);
  }

  #open() {
    if (!this.#awake) {
      const { key } = this.record;
      const meeting = new Meeting(this.owner.url(), this.record);
      const minutes = new Sync(key, "minutes", meeting);
      this.#awake = {
        meeting,
        syncs: { minutes, transcript: new Sync(key, "transcript", meeting) },
      };
    }
    return this.#awake;
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    const done = this.#queue.then(() => (this.#stopped ? undefined : work()));
    this.#queue = Promise.allSettled([done]);
    return done;
  }

  /** @param {number} delay */
  #schedule(delay) {
    if (this.#stopped || Date.now() + delay >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = Date.now() + delay;
    this.#timer = setTimeout(() => void this.#inTurn(() => this.#tick()), delay);
  }

  async #tick() {
    let problem, failure;
    let isLive = Object.values(this.record.pads).some((padId) => pads.visitors(padId).length);
    try {
      isLive = (await this.#round(false)) || isLive;
      const { minutes, transcript } = this.#open().syncs;
      problem = minutes.refusal ?? transcript.refusal;
    } catch (error) {
      const cause = error instanceof Problem ? error.message : "The plugin failed; see its log.";
      problem =
        error instanceof Problem && error.status === 401
          ? `${cause} Nothing more is sent. Click Unlink: the pads keep their text.`
          : `${cause} Edits are kept, and will be sent once that is mended.`;
      failure = error;
    }
    if (problem !== this.problem) {
      this.problem = problem;
      this.owner.report(this, failure);
    }

    if (isLive) this.#activeAt = Date.now();
    const quiet = Date.now() - this.#activeAt;
    const asleep = quiet > SLEEP_AFTER_MS;
    this.#dueAt = Infinity;
    if (asleep) this.#awake = null;
    else this.#schedule(quiet > UNWATCHED_MS ? UNWATCHED_MS : failure ? RETRY_MS : LIVE_MS);
    if (asleep !== this.record.asleep && !this.#stopped) {
      this.record.asleep = asleep;
      await this.owner.save(this.record).catch((error) => this.owner.report(this, error));
    }
  }

  /** @param {boolean} hurry @returns {Promise<boolean>} Whether anything is going on. */
  async #round(hurry) {
    const { meeting, syncs } = this.#open();
    await meeting.refresh();
    let isLive = !meeting.isIdle;
    for (const role of ROLES) {
      const pad = await pads.find(this.record.pads[role]);
      if (this.#stopped) break;
      const isOurs = pad?.minutebook?.key === this.record.key;
      const state = isOurs ? await syncs[role].run(pad, hurry) : "cleared";
      isLive ||= state === "busy";
      // Not awaited, as it waits for this round.
      if (state === "cleared")
        void this.owner.unlink(this, `The ${role} pad was cleared or replaced.`);
    }
    return isLive;
  }
}

module.exports = { Link };
