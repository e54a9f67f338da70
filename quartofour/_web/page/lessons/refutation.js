// A move, the best play that follows it, and why that ends as it does. Its nodes know their
// parents but are nobody's children, so the game stays as it was.

import { button } from "../controls.js";
import { html } from "../dom.js";
import { wide } from "../screen.js";
import { GameNode } from "../tree.js";
import { capitalised, spokenOf } from "../words.js";

/** @import {Session} from "../session.js" */
/** @import {Child, Explanation, Reason} from "../types.js" */

const CUT_SHORT = "The line is cut short, since the solver did not find the rest of it in time.";

export class Refutation {
  /**
   * @param {GameNode} node Where the move leads.
   * @param {Explanation} explanation
   * @param {boolean} startsBefore Whether the first step is the move itself.
   */
  constructor(node, explanation, startsBefore = false) {
    this.node = node;
    this.explanation = explanation;
    this.mover = node.parent?.position.player ?? 0;
    this.nodes = startsBefore && node.parent ? [node.parent, node] : [node];
    for (const step of explanation.steps) this.nodes.push(new GameNode(step, this.nodes.at(-1)));
  }

  /** @type {(session: Session, reason: Reason) => string} */
  spoken({ names }, reason) {
    return capitalised(spokenOf(reason, names[this.mover], names[1 - this.mover]));
  }

  /**
   * @param {Session} session
   * @param {string} verdict
   * @param {{step: number, go: (step: number) => void}} lesson
   * @returns {Child[]}
   */
  words(session, verdict, lesson) {
    const { game } = session;
    const { nodes } = this;
    const { step } = lesson;
    const own = nodes.indexOf(this.node);
    const next = step >= own && nodes[step + 1];
    const lead = step === own ? "The best reply" : "Next";
    const remark = next ? `${verdict} ${lead}: ${game.moveWords(next.move)}.` : verdict;
    const reason = this.spoken(session, this.explanation.reason);
    // A phone has room for one paragraph, so there the reason waits until the board shows what it
    // tells of: the end, or the threats two moves before it.
    const isEnd = reason && step > 0 && step >= nodes.length - (game.hasThreats ? 3 : 1);
    if (!wide.matches) return [html("p", { class: "remark" }, isEnd ? reason : remark)];
    const line = nodes.map(
      ({ move }, index) =>
        index >= own &&
        html(
          "li",
          {},
          button(game.moveLabel(move), () => lesson.go(index), {
            class: "move",
            "aria-label": game.moveWords(move),
            "aria-current": index === step ? "step" : null,
          }),
        ),
    );
    return [
      html("p", { class: "remark" }, remark),
      html("ol", { class: "line", "aria-label": "Best play" }, line),
      html("p", { class: "reason" }, reason || CUT_SHORT),
    ];
  }
}
