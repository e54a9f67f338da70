// Opens games, and keeps the address up to date.

import { PERSON, addressOf, endedPart, joined, placeAt, placeOf } from "./address.js";
import { findingsOf, restoreFindings } from "./findings.js";
import { DEFENDER } from "./lessons/puzzle.js";
import * as requests from "./requests.js";
import { ServerGone, connection } from "./server.js";
import { Session } from "./session.js";
import { GameNode } from "./tree.js";
import { View, drawWaiting } from "./view.js";

/** @import {Place, Settings} from "./address.js" */
/** @import {Reading, Step} from "./types.js" */

/** @type {Settings} */
const FIRST_SETTINGS = { seats: [PERSON, 3], isAnalysing: false, showsThreats: false };
const FIRST_GAME = joined({ start: "quarto", players: FIRST_SETTINGS.seats.join() });
const RETRY_MS = 1000;

/** @typedef {{address: string, findings: object, settings: Settings}} Interrupted */

/** @param {Place} place */
const isPuzzle = ({ lesson }) => lesson?.kind === "puzzle";

/** @param {Session} session */
function entryOf(session) {
  const address = addressOf(session);
  return { address, findings: findingsOf(session.node.path[0], address) };
}

/** Sends "open" when it shows another game. */
export class App extends EventTarget {
  /** Null until the game in the address has arrived. @type {View | null} */
  view = null;
  #openings = 0;
  /** The address of the game on show. If the browser has moved to another, that is left alone. */
  #home = "";
  /** The address as this page last wrote it. */
  #written = "";
  #timer = 0;
  /** The games that this tab has left, by address, for Back without a server. @type {Map<string, Place>} */
  #left = new Map();
  /** The game that was left for the puzzles. A reload keeps it. @type {Interrupted | null} */
  #interrupted = null;

  /** The user's settings. During a puzzle, those of the game before it. @returns {Settings} */
  get settings() {
    const session = this.view?.session;
    if (!session || isPuzzle(session)) return this.#interrupted?.settings ?? FIRST_SETTINGS;
    const { seats, isAnalysing, showsThreats } = session;
    return { seats, isAnalysing, showsThreats };
  }

  /** Shows the game in the address, as after a reload, a link or the browser's Back. */
  async restore() {
    const address = location.hash;
    try {
      await this.#open(address || FIRST_GAME, false);
    } catch (error) {
      if (location.hash !== address) return;
      if (error instanceof ServerGone) return this.#restoreWithoutServer(address);
      if (this.view) this.#home = address;
      else await this.#open(FIRST_GAME, false);
      this.view?.session.fail("The address holds no game", error);
    }
  }

  /** @param {string} address */
  #restoreWithoutServer(address) {
    this.#leave();
    const place = this.#left.get(address);
    if (place) return this.#show(place, null);
    drawWaiting();
    this.dispatchEvent(new Event("open"));
    connection.addEventListener("change", () => this.view ?? this.restore(), { once: true });
  }

  /**
   * Starts another game. The browser's Back returns to the one before.
   * @param {Reading} game
   * @param {{seats?: number[], isAnalysing?: boolean, waits?: boolean}} how With `waits`, the solver does not move yet.
   */
  open({ start, moves, names = [], ending }, { seats = [PERSON, PERSON], isAnalysing, waits }) {
    const parts = {
      start,
      moves: [...moves, ...(waits ? ["*"] : [])].join(" "),
      players: seats.join(),
      first: names[0],
      second: names[1],
      ended: ending && endedPart(ending, moves.length),
      cause: ending?.cause,
      analysis: isAnalysing && "on",
      threats: this.settings.showsThreats && "on",
    };
    return this.openAddress(joined(parts));
  }

  /**
   * Finds a puzzle under the rules of a session, and opens it unless the user has moved on.
   * @type {(session: Session, length: number, signal: AbortSignal) => Promise<void>}
   */
  async openPuzzle(session, length, signal) {
    const { game, options } = session.node.position;
    const empty = (await requests.setUp(game, options)).position.notation;
    const found = await requests.puzzle(empty, length, signal);
    const { player } = (await requests.start(found.start)).position;
    const players = [DEFENDER, DEFENDER].with(player, PERSON).join();
    if (this.view?.session !== session) return;
    await this.openAddress(joined({ start: found.start, players, puzzle: found.length }));
  }

  /** @param {string} address */
  openAddress(address) {
    return this.#open(address, true);
  }

  /** @type {(address: string, isNew: boolean, findings?: object) => Promise<void>} */
  async #open(address, isNew, findings = isNew ? undefined : history.state) {
    const opening = ++this.#openings;
    document.body.ariaBusy = "true";
    const { fault, ...place } = await placeOf(address).finally(() => {
      if (opening === this.#openings) document.body.ariaBusy = null;
    });
    if (opening !== this.#openings) return;
    this.#leave();
    if (isNew) history.pushState(null, "", addressOf(place));
    else this.#interrupted = history.state?.interrupted ?? this.#interrupted;
    restoreFindings(place.node.path[0], address, findings);
    this.#show(place, fault);
  }

  #leave() {
    if (!this.view) return;
    const { session } = this.view;
    this.#write();
    this.view.close();
    if (!isPuzzle(session)) this.#interrupted = { ...entryOf(session), settings: this.settings };
    this.#left.set(this.#home, session).set(addressOf(session), session);
    this.view = null;
  }

  /** @type {(place: Place, fault: string | null) => void} */
  #show(place, fault) {
    if (!isPuzzle(place)) this.#interrupted = null;
    const [session, interrupted] = [new Session(place), this.#interrupted];
    const view = new View(session, {
      begin: (start) => this.#begin(session, start),
      puzzle: (length, signal) => this.openPuzzle(session, length, signal),
      resume: interrupted && (() => this.#resume(interrupted)),
    });
    this.view = view;
    this.#home = location.hash;
    // A faulty address stays as it is until the game changes, so that it can be mended.
    const { findings } = entryOf(session);
    this.#written = JSON.stringify(findings);
    this.#store(findings, location.href);
    session.addEventListener("change", () => this.view === view && this.#write());
    session.addEventListener("keep", () => history.pushState(history.state, "", location.href));
    if (fault) session.fail("Part of the address is left out", fault);
    this.dispatchEvent(new Event("open"));
    session.changed();
  }

  /**
   * Goes on from a position that was set up. Back then leads to the game, and not to the draft.
   * @type {(session: Session, start: Step) => void}
   */
  #begin(session, start) {
    session.draft = null;
    this.#goOnTo(placeAt(new GameNode(start), this.settings));
  }

  /** @param {Interrupted} game */
  #resume({ address, findings }) {
    this.#open(address, true, findings).catch((error) => {
      const place = this.#left.get(address); // it needs no server
      if (place) this.#goOnTo(place);
      else this.view?.session.fail("Your game cannot be opened", error);
    });
  }

  /** @param {Place} place */
  #goOnTo(place) {
    this.#leave();
    history.pushState(null, "", addressOf(place));
    this.#show(place, null);
  }

  /** @type {(findings: object, address: string) => void} */
  #store(findings, address) {
    try {
      history.replaceState({ ...findings, interrupted: this.#interrupted }, "", address);
    } catch {
      // Some browsers refuse a page that changes its address too often, and others ignore it.
    }
  }

  #write() {
    clearTimeout(this.#timer);
    if (!this.view || location.hash !== this.#home) return;
    const { address, findings } = entryOf(this.view.session);
    const written = JSON.stringify(findings);
    if (written === this.#written) return;
    this.#store(findings, address);
    if (location.hash === address) [this.#home, this.#written] = [address, written];
    else this.#timer = setTimeout(() => this.#write(), RETRY_MS);
  }
}
