// A win to be found. The right moves and their replies go into the game, and the wrong ones do not.

import * as requests from "../requests.js";
import { pause } from "../server.js";
import { Exercise } from "./exercise.js";

/** @import {Session} from "../session.js" */
/** @import {GameNode} from "../tree.js" */
/** @import {Explanation} from "../types.js" */

const REPLY_MS = 600; // so that the user sees their own move before the reply
export const DEFENDER = 5; // the level that plays on if the user leaves the puzzle

export class Puzzle extends Exercise {
  /**
   * @param {Session} session
   * @param {(length: number, signal: AbortSignal) => Promise<void>} another Opens one.
   * @param {(() => void) | null} resume Opens the game that was left for the puzzles.
   */
  constructor(session, another, resume) {
    super(session);
    this.resume = resume;
    this.length = session.lesson?.count ?? 1;
    /** @param {number} length */
    this.another = (length) => this.ask(() => another(length, this.signal));
  }

  get taskTitle() {
    return this.length > 1 ? `Win in ${this.length}` : "Win at once";
  }

  get #isSolved() {
    const { node } = this.session;
    return node.position.winner === node.path[0].position.player;
  }

  get task() {
    const { node } = this.session;
    if (node.position.over) return null;
    const count = this.length > 1 ? ` The ${this.length} moves count both sides’.` : "";
    const words = node.parent
      ? "Find the next move that wins."
      : `Find the move that wins.${count}`;
    return { node, goal: 1, words };
  }

  follow() {
    if (this.#isSolved) this.feedback = "Solved.";
  }

  /** @type {(tried: GameNode, explanation: Explanation | null) => Promise<void>} */
  accept = async (tried, explanation) => {
    const { session, signal } = this;
    const steps = [{ move: tried.move, position: tried.position, record: tried.record }];
    const isSlower =
      (explanation?.after.distance ?? 0) > (explanation?.before.distance ?? Infinity);
    if (!tried.position.over) {
      const defence = explanation?.steps[0] ?? requests.reply(tried.line, DEFENDER, signal);
      const [reply] = await Promise.all([defence, pause(REPLY_MS)]);
      signal.throwIfAborted();
      const praise = isSlower ? "That wins too, though another move is quicker." : "Right.";
      this.feedback = `${praise} The reply: ${session.game.moveWords(reply.move)}.`;
      steps.push(reply);
    }
    this.tried = null;
    session.go(session.node.after(steps), false);
  };

  actions() {
    const { session, length } = this;
    const longer = Math.min(length + 2, Math.max(length, session.game.longestPuzzle));
    return [
      ...super.actions(),
      this.#isSolved && this.action("Next puzzle", () => this.another(longer), "primary"),
      this.action("Another like it", () => this.another(length)),
      this.action("Leave", this.resume ?? (() => session.study(null))),
    ];
  }
}
