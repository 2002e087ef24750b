"use strict";
/** All links of this Etherpad, kept in its database. */

const db = require("ep_etherpad-lite/node/db/DB");
const { Link } = require("./link");
const { Meeting, Problem, ROLES, parseLink } = require("./meeting");
const pads = require("./pads");
const { randomName } = require("./sync");

const PREFIX = "ep_minutebook:";

class Links {
  /** @type {Map<string, {link: Link, role: Role}>} */
  #byPad = new Map();
  /** @type {Set<string>} Pads that are being linked or unlinked. */
  #changing = new Set();
  /** As the operator wrote it in settings.json. */
  configuredUrl = "";

  /** @param {(padId: string, reply: Reply) => void} broadcast */
  constructor(broadcast) {
    this.broadcast = broadcast;
  }

  url() {
    if (/^https?:\/\/[^\s@?#]+$/.test(this.configuredUrl))
      return this.configuredUrl.replace(/\/+$/, "");
    throw new Problem("Etherpad's operator has to set ep_minutebook.url in settings.json.");
  }

  /** @param {string} padId */
  of(padId) {
    return this.#byPad.get(padId);
  }

  async load() {
    for (const name of await db.findKeys(`${PREFIX}*`, null)) {
      /** @type {LinkRecord} */
      const record = await db.get(name);
      if (!this.of(record.pads.minutes)) this.#add(record);
    }
  }

  async stop() {
    await Promise.all([...this.#byPad.values()].map(({ link }) => link.stop()));
  }

  /**
   * That pad takes the minutes. The transcript's is a new one with a name that no one can guess, so
   * linking never writes to, or shows the meeting in, a pad that is someone else's.
   * @param {string} padId @param {string} pasted
   */
  async link(padId, pasted) {
    if (this.of(padId) || this.#changing.has(padId))
      throw new Problem("This pad is linked already.");
    this.#changing.add(padId);
    try {
      const access = parseLink(pasted);
      access.token = await new Meeting(this.url(), access).editToken();
      const minutes = await pads.find(padId);
      if (!minutes) throw new Problem("This pad has been deleted.");
      const transcript = await pads.create(`transcript-${randomName()}${randomName()}`, padId);
      const key = randomName();
      for (const pad of [minutes, transcript]) {
        pad.minutebook = { key, agreed: [] };
        await pad.saveToDatabase();
      }
      const names = { minutes: padId, transcript: transcript.id };
      const record = { key, ...access, pads: names, asleep: false };
      await this.save(record);
      this.#add(record);
      this.broadcast(padId, { stale: true });
    } finally {
      this.#changing.delete(padId);
    }
  }

  /**
   * Never rejects.
   * @param {Link} link @param {string} why @param {string} [removed] A pad that is being deleted.
   */
  async unlink(link, why, removed) {
    const padIds = Object.values(link.record.pads);
    if (this.of(padIds[0])?.link !== link) return;
    for (const padId of padIds) {
      this.#byPad.delete(padId);
      this.#changing.add(padId);
    }
    try {
      await link.stop();
      await db.remove(PREFIX + link.record.key);
      await link.release(removed);
    } catch (error) {
      this.report(link, error);
    }
    const notice = `${why} The pads are no longer linked, and the meeting keeps its text.`.trim();
    for (const padId of padIds) {
      this.#changing.delete(padId);
      this.broadcast(padId, { stale: true, notice });
    }
  }

  /** @param {LinkRecord} record */
  async save(record) {
    await db.set(PREFIX + record.key, record);
  }

  /** @param {Link} link @param {unknown} error */
  report(link, error) {
    if (error) log(error);
    for (const padId of Object.values(link.record.pads)) this.broadcast(padId, { stale: true });
  }

  /** @param {LinkRecord} record */
  #add(record) {
    const link = new Link(record, this);
    for (const role of ROLES) this.#byPad.set(record.pads[role], { link, role });
    if (!record.asleep) link.wake();
  }
}

/**
 * Of Etherpad's errors only the frames are logged, as their messages quote pads.
 * @param {unknown} error
 */
function log(error) {
  const frames = error instanceof Error ? error.stack?.match(/^ +at .*$/gm) : null;
  console.warn(`ep_minutebook: ${error instanceof Problem ? error.message : frames?.join("\n")}`);
}

module.exports = { Links, log };
