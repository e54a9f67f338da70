// One of the user's own mistakes, as a puzzle.

import { PERSON } from "../address.js";
import { html } from "../dom.js";
import { slipWords } from "../panels/judgement.js";
import { Exercise } from "./exercise.js";

/** @import {Session} from "../session.js" */
/** @import {Move} from "../types.js" */

const UNKNOWN = { value: null, estimate: null };

/** The moves by a person that the review has proven to be mistakes. @param {Session} session */
export const ownMistakes = ({ reviewed, seats }) =>
  (reviewed?.path ?? []).filter(
    ({ judgement, parent }) =>
      judgement?.better && parent && seats[parent.position.player] === PERSON,
  );

export class Learn extends Exercise {
  get task() {
    const { node, reviewedNames, game } = this.session;
    const { judgement, parent } = node;
    if (!parent || !judgement?.better || !ownMistakes(this.session).includes(node)) return null;
    const slip = `${reviewedNames[parent.position.player]} ${slipWords(judgement)} here`;
    return {
      node: parent,
      goal: judgement.before.value ?? 1,
      words: `${slip} (${game.moveWords(node.move)}). Find a better move.`,
      answer: judgement.better,
      known: (/** @type {Move | null} */ move) =>
        move?.text === node.move?.text ? judgement : { ...judgement, after: UNKNOWN, better: null },
    };
  }

  /** A link carries no proofs, so there the review has to find the mistake again. */
  words() {
    if (this.task) return super.words();
    return [
      html("p", { class: "remark" }, "So far, the review has proven no mistake of yours here."),
    ];
  }

  get taskTitle() {
    const mistakes = ownMistakes(this.session);
    const number = mistakes.indexOf(this.session.node) + 1;
    return number ? `Mistake ${number} of ${mistakes.length}` : "Learn from your mistakes";
  }

  get #next() {
    return ownMistakes(this.session).find(({ ply }) => ply > this.session.node.ply);
  }

  accept = async () => {
    const kept = `Right: that keeps the ${this.task?.goal ? "win" : "draw"}.`;
    this.feedback = this.#next ? kept : `${kept} The review has proven no later mistake.`;
  };

  actions() {
    const { session } = this;
    const next = this.#next;
    const isSolved = this.tried && !this.refutation && !this.isBusy;
    const goOn = () => session.study({ kind: "learn", count: 0 }, next);
    return [
      ...super.actions(),
      next && this.action("Next mistake", goOn, isSolved ? "primary" : ""),
      this.action("Leave", () => session.study(null)),
    ];
  }
}
