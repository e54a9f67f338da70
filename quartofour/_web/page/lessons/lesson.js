// What the lessons share. A lesson takes over the board, and leaves the game as it is.

import { button } from "../controls.js";
import { html } from "../dom.js";

/** @import {Session} from "../session.js" */
/** @import {Attempt, Child, Move, Tag} from "../types.js" */
/** @import {Refutation} from "./refutation.js" */

export class Lesson {
  /** The line of best play that the user is stepping through, if any. @type {Refutation | null} */
  refutation = null;
  /** The latest message on the user's progress. */
  feedback = "";
  /** Whether it waits for the solver. */
  isBusy = false;
  #stop = new AbortController();
  #step = 0;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  get title() {
    return "";
  }

  get signal() {
    return this.#stop.signal;
  }

  close() {
    this.#stop.abort();
  }

  /** How far into the refutation the board is. */
  get step() {
    return this.#step;
  }

  set step(step) {
    this.#step = step;
  }

  get lastStep() {
    return (this.refutation?.nodes.length ?? 1) - 1;
  }

  /** @param {number} step */
  go(step) {
    this.step = Math.max(0, Math.min(step, this.lastStep));
    this.session.dismiss();
  }

  /** The position on show. */
  get node() {
    return this.refutation?.nodes[this.step] ?? this.session.node;
  }

  /** The move that the board shows in outline. @returns {Move | null} */
  get preview() {
    return this.refutation?.nodes[this.step + 1]?.move ?? null;
  }

  /** Whether the user may move. */
  get isOpen() {
    return false;
  }

  /** @type {(attempt: Attempt) => void} */
  play = () => {};

  undo() {}

  /** Called before each drawing. */
  follow() {}

  /** @returns {Child[]} */
  words() {
    return [html("p", { class: "remark" }, this.feedback)];
  }

  /** @returns {Child[]} */
  actions() {
    return [this.action("Back to the game", () => this.session.study(null))];
  }

  /** @type {(label: string, act: () => void, kind?: string) => Tag} */
  action(label, act, kind = "") {
    return button(label, act, { class: `small ${kind}`, "data-key": label });
  }

  /**
   * Does some work that asks the solver, unless other work is under way.
   * @param {() => Promise<void>} work
   */
  async ask(work) {
    if (this.isBusy) return;
    this.isBusy = true;
    this.session.changed();
    try {
      await work();
    } catch (error) {
      if (!this.signal.aborted) this.session.fail("The search failed", error);
    }
    this.isBusy = false;
    this.session.changed();
  }
}
