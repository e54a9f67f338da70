// The state of this tab. Its Place persists in the address. The rest is
// transient, and changes nothing that is saved or shared.

import { PERSON } from "./address.js";
import { games } from "./games.js";
import * as requests from "./requests.js";
import { ServerGone } from "./server.js";
import { namesOf, recordedNames, sentence } from "./words.js";

/** @import {Place} from "./address.js" */
/** @import {GameNode} from "./tree.js" */
/** @import {Attempt, Study} from "./types.js" */

/**
 * Sends "change" when it has to be drawn again, "move" when another position is on show,
 * "study" when a lesson begins or ends, and "keep" when the browser's Back is to return to it as it is.
 */
export class Session extends EventTarget {
  /** What went wrong last. @type {string | null} */
  notice = null;
  /** Brings back the line that was just deleted. @type {(() => void) | null} */
  restoreLine = null;
  /** Where undo came from, the latest last. @type {GameNode[]} */
  #undone = [];
  /** The node from which a move has been sent and not yet answered. @type {GameNode | null} */
  #leaving = null;

  /** @param {Place} place */
  constructor(place) {
    super();
    this.node = place.node;
    this.seats = place.seats;
    this.people = place.people;
    this.isLive = place.isLive;
    this.isAnalysing = place.isAnalysing;
    this.showsThreats = place.showsThreats;
    this.lesson = place.lesson;
    this.reviewed = place.reviewed;
    this.draft = place.draft;
  }

  get game() {
    return games[this.node.position.game];
  }

  get names() {
    return this.awaitsSolver ? namesOf(this.seats, this.people) : this.#namesAt(this.node);
  }

  /** Those who made the reviewed moves. */
  get reviewedNames() {
    const { people } = this;
    return people.some(Boolean) ? recordedNames(people) : this.#namesAt(this.reviewed ?? this.node);
  }

  /** A game that is over keeps its players, whoever takes their seats later. @param {GameNode} node */
  #namesAt(node) {
    const { ending, position, sideLine } = node.end;
    const isRecorded = ending || (position.over && !sideLine && this.people.some(Boolean));
    return isRecorded ? recordedNames(this.people) : namesOf(this.seats, this.people);
  }

  /** The level of the solver whose turn it is, or PERSON. */
  get level() {
    const { over, player } = this.node.position;
    return over ? PERSON : this.seats[player];
  }

  get awaitsSolver() {
    return this.isLive && this.level !== PERSON;
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }

  keepForBack() {
    this.dispatchEvent(new Event("keep"));
  }

  dismiss() {
    this.notice = null;
    this.changed();
  }

  /** @type {(opening: string, error: unknown) => void} */
  fail(opening, error) {
    if (error instanceof ServerGone) return; // it has a banner of its own
    this.notice = sentence(opening, error instanceof Error ? error.message : String(error));
    this.changed();
  }

  /**
   * Shows a node. By default the solver moves only at the end of an unfinished main line.
   * @param {GameNode | null | undefined} node
   */
  go(node, isLive = Boolean(node?.endsMainLine && !node.ending)) {
    if (!node) return;
    this.node = node;
    this.isLive = isLive;
    this.restoreLine = null;
    this.#undone = [];
    this.moved();
  }

  moved() {
    this.dispatchEvent(new Event("move"));
    this.dismiss();
  }

  /**
   * Begins a lesson at a node, or ends one. The browser's Back undoes either.
   * @param {Study | null} lesson
   */
  study(lesson, node = this.node) {
    if (lesson?.kind !== this.lesson?.kind) this.keepForBack();
    this.lesson = lesson;
    this.dispatchEvent(new Event("study"));
    this.go(node, false);
  }

  /**
   * Plays moves from a node, and shows the result unless the user has moved on meanwhile.
   * @param {Attempt[]} attempts
   * @param {{from?: GameNode, isLive?: boolean}} how
   */
  async play(attempts, { from = this.node, isLive }) {
    const shown = this.node;
    if (this.#leaving === shown) return;
    this.#leaving = shown;
    try {
      const { steps, refusal } = await requests.play(from.line, attempts);
      if (this.node !== shown) return;
      if (refusal === null) this.go(from.after(steps), isLive);
      else this.fail("Not allowed", refusal);
    } catch (error) {
      this.fail("The move failed", error);
    } finally {
      if (this.#leaving === shown) this.#leaving = null;
    }
  }

  get canUndo() {
    return Boolean(this.restoreLine ?? this.node.parent);
  }

  get canRedo() {
    return Boolean(this.#undone.length || this.node.next);
  }

  /** Goes back to the last turn of a person. */
  undo() {
    if (this.restoreLine) return this.restoreLine();
    const earlier = this.node.path.slice(0, -1);
    if (!earlier.length) return;
    const undone = [...this.#undone, this.node];
    this.go(earlier.findLast((node) => this.#isPersonsTurn(node)) ?? earlier.at(-1));
    this.#undone = undone;
  }

  redo() {
    const undone = this.#undone;
    const later = this.node.end.path.slice(this.node.ply + 1);
    this.go(undone.pop() ?? later.find((node) => this.#isPersonsTurn(node)) ?? later.at(-1));
    this.#undone = undone;
  }

  /** @param {GameNode} node */
  #isPersonsTurn({ position }) {
    return this.seats[position.player] === PERSON || !this.seats.includes(PERSON);
  }

  /**
   * @param {number[]} seats
   * @param {boolean} isPassing Whether arrow keys made the choice, which may not be final.
   */
  seat(seats, isPassing) {
    const { node, people } = this;
    const isLive = isPassing ? this.awaitsSolver : !node.next && !node.ending;
    const renames = `${namesOf(seats, people)}` !== `${namesOf(this.seats, people)}`;
    // A result or a review must not pass to the newcomer, so from here on it names the sides.
    if (renames && (this.reviewed || node.path[0].end.position.over))
      this.people = recordedNames(people);
    this.seats = seats;
    this.go(node, isLive);
  }

  makeMainLine() {
    if (this.node.parent?.path.some(({ ending }) => ending)) this.keepForBack();
    this.node.makeMainLine();
    this.changed();
  }

  /** Deletes the side line on show. Its review passes to what has been judged of the line that stays. */
  deleteLine() {
    const { node, reviewed } = this;
    const line = node.sideLine;
    if (!line?.parent) return;
    this.keepForBack();
    const putBack = line.remove();
    const judged = line.parent.end.path.findLast(({ judgement }) => judgement) ?? null;
    const left = (this.reviewed = reviewed?.path.includes(line) ? judged : reviewed);
    this.go(line.parent);
    this.restoreLine = () => {
      putBack();
      if (this.reviewed === left) this.reviewed = reviewed;
      this.go(node);
    };
  }

  /** The review's judgement of the move that led to a node. @param {GameNode} node */
  judgementOf(node) {
    return this.reviewed?.path.includes(node) ? node.judgement : null;
  }

  toggleAnalysis() {
    this.isAnalysing = !this.isAnalysing;
    this.changed();
  }

  toggleThreats() {
    this.showsThreats = !this.showsThreats;
    this.changed();
  }

  /** Starts from a position, unless a draft is under way. @param {GameNode} node */
  beginDraft({ position }) {
    if (!this.draft) this.keepForBack();
    this.draft ??= { board: this.game.draftOf(position), options: position.options };
    this.dismiss();
  }

  discardDraft() {
    this.keepForBack();
    this.draft = null;
    this.dismiss();
  }
}
