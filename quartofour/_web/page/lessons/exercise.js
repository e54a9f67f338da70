// A position in which the user must find a good move. The solver judges each try.

import { html } from "../dom.js";
import * as requests from "../requests.js";
import { GameNode } from "../tree.js";
import { Lesson } from "./lesson.js";
import { Refutation } from "./refutation.js";
import { informed, verdictOf } from "./verdict.js";

/** @import {Attempt, Child, Explanation, Judgement, Move} from "../types.js" */

/**
 * @typedef {object} Task
 * @property {GameNode} node
 * @property {number} goal The value that a move must keep.
 * @property {string} words
 * @property {Move} [answer] A move that is known to keep it.
 * @property {(move: Move | null) => Judgement} [known] What the review has proven of a try.
 */

export class Exercise extends Lesson {
  /** The attempted move that the board shows. @type {GameNode | null} */
  tried = null;
  /** The first hint gives part of the move, and the second all of it. @type {{move: Move, isShown: boolean} | null} */
  #hint = null;

  /** The position to solve, or null if there is no move to find. @returns {Task | null} */
  get task() {
    return null;
  }

  get taskTitle() {
    return "";
  }

  get title() {
    return this.refutation ? "A wrong try" : this.taskTitle;
  }

  /** @type {(node: GameNode, explanation: Explanation | null) => Promise<void>} */
  accept = async () => {};

  get node() {
    return this.refutation ? super.node : (this.tried ?? this.task?.node ?? super.node);
  }

  get preview() {
    return this.isOpen && this.#hint?.isShown ? this.#hint.move : super.preview;
  }

  get isOpen() {
    return Boolean(this.task) && !this.tried && !this.isBusy;
  }

  /** @param {Attempt} attempt */
  play = (attempt) =>
    this.ask(async () => {
      const { task, session } = this;
      if (!task) return;
      const { steps, refusal } = await requests.play(task.node.line, [attempt]);
      this.signal.throwIfAborted();
      if (refusal !== null) return session.fail("Not allowed", refusal);
      const node = (this.tried = new GameNode(steps[0], task.node));
      this.feedback = "";
      session.moved();
      await this.#judge(task, node).catch((error) => {
        this.tried = null;
        throw error;
      });
    });

  /** @type {(task: Task, node: GameNode) => Promise<void>} */
  async #judge({ goal, answer, known }, node) {
    const isKnown = node.move?.text === answer?.text;
    const found = isKnown ? null : await requests.explain(node.line, this.signal);
    const explanation = found && informed(found, known?.(node.move) ?? null);
    const [lowest, highest] = explanation?.after.bounds ?? [goal, goal];
    if (lowest >= goal) {
      this.#hint = null;
      await this.accept(node, explanation);
    } else if (explanation && highest < goal) {
      this.refutation = new Refutation(node, explanation);
      this.step = 0;
    } else {
      this.tried = null;
      this.feedback = "The solver could not settle that move in time. Try another.";
    }
  }

  /** Takes back a wrong try. */
  undo() {
    if (!this.refutation) return;
    this.tried = this.refutation = null;
    this.session.moved();
  }

  #giveHint() {
    this.ask(async () => {
      const { task, session } = this;
      if (!task) return;
      const move =
        this.#hint?.move ?? task.answer ?? (await requests.hint(task.node.line, this.signal));
      this.#hint = move && { move, isShown: Boolean(this.#hint) };
      this.feedback = move ? "" : "The solver has found no win here.";
      session.moved();
    });
  }

  get #hintWords() {
    const { game } = this.session;
    if (!this.#hint) return "";
    const { move, isShown } = this.#hint;
    return isShown ? `The move: ${game.moveWords(move)}.` : game.hintWords(move);
  }

  words() {
    const { refutation, session } = this;
    if (refutation) return refutation.words(session, verdictOf(refutation.explanation), this);
    const text = `${this.feedback} ${this.#hintWords}`.trim() || this.task?.words;
    return [html("p", { class: "remark" }, text)];
  }

  /** @returns {Child[]} */
  actions() {
    if (this.refutation) return [this.action("Try again", () => this.undo(), "primary")];
    const label = this.#hint ? "Show the move" : "Hint";
    return [this.task && !this.tried && this.action(label, () => this.#giveHint())];
  }
}
