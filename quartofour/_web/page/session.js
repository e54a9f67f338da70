// The state of this tab: the game, the position on show, and who plays.

import { PERSON } from "./address.js";
import { games } from "./games.js";
import * as server from "./server.js";
import { namesOf, sentence } from "./words.js";

/** @import {Place} from "./address.js" */
/** @import {GameNode} from "./tree.js" */
/** @import {Attempt, Move} from "./types.js" */

/** Sends "change" when it has to be drawn again, and "move" when another position is on show. */
export class Session extends EventTarget {
  /** What went wrong last. @type {string | null} */
  notice = null;
  /** Whether the analysis lists every move. */
  isListing = false;
  /** A move that is pointed at in a list. @type {Move | null} */
  preview = null;
  /** Whether the solver, at its turn, moves now. Looking through a game must not wake it. */
  #isLive = true;
  /** The node that a move is on its way from. @type {GameNode | null} */
  #leaving = null;

  /** @param {Place} place */
  constructor({ node, seats, isAnalysing }) {
    super();
    this.node = node;
    this.seats = seats;
    this.isAnalysing = isAnalysing;
    this.#isLive = !node.next;
    node.visit();
  }

  get game() {
    return games[this.node.position.game];
  }

  get names() {
    return namesOf(this.seats);
  }

  /** The level of the solver whose turn it is, or PERSON. */
  get level() {
    const { over, player } = this.node.position;
    return over ? PERSON : this.seats[player];
  }

  get awaitsSolver() {
    return this.#isLive && this.level !== PERSON;
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }

  dismiss() {
    this.notice = null;
    this.changed();
  }

  /** @type {(opening: string, error: unknown) => void} */
  fail(opening, error) {
    if (error instanceof server.ServerGone) return; // it has a banner of its own
    this.notice = sentence(opening, error instanceof Error ? error.message : String(error));
    this.changed();
  }

  /** @param {GameNode | null | undefined} node */
  go(node, isLive = !node?.next) {
    if (!node) return;
    node.visit();
    this.node = node;
    this.#isLive = isLive;
    this.notice = this.preview = null;
    this.dispatchEvent(new Event("move"));
    this.changed();
  }

  /**
   * Plays moves from a node, and shows the result unless the user has moved on meanwhile.
   * @param {Attempt[]} attempts
   */
  async play(attempts, { from = this.node, isLive = true } = {}) {
    const shown = this.node;
    if (this.#leaving === shown) return;
    this.#leaving = shown;
    try {
      const { steps, refusal } = await server.play(from.line, attempts);
      if (this.node !== shown) return;
      if (refusal === null) this.go(from.after(steps), isLive);
      else this.fail("Not allowed", refusal);
    } catch (error) {
      this.fail("The move failed", error);
    } finally {
      if (this.#leaving === shown) this.#leaving = null;
    }
  }

  /** Where undo leads: the last turn of a person. */
  get undone() {
    const earlier = this.node.path.slice(0, -1);
    return earlier.findLast((node) => this.#isPersonsTurn(node)) ?? earlier.at(-1);
  }

  get redone() {
    const later = this.node.end.path.slice(this.node.ply + 1);
    return later.find((node) => this.#isPersonsTurn(node)) ?? later.at(-1);
  }

  /** @param {GameNode} node */
  #isPersonsTurn({ position }) {
    return this.seats[position.player] === PERSON || !this.seats.includes(PERSON);
  }

  /** @param {number[]} seats */
  seat(seats) {
    this.seats = seats;
    this.go(this.node);
  }

  toggleAnalysis() {
    this.isAnalysing = !this.isAnalysing;
    this.preview = null;
    this.changed();
  }

  /** @param {Move | null} move */
  pointAt(move) {
    this.preview = move;
    this.changed();
  }
}
