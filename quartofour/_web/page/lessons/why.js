// Why the move on show is a mistake: what follows it, and what follows the better move.

import * as requests from "../requests.js";
import { connection } from "../server.js";
import { GameNode } from "../tree.js";
import { isUnproven } from "../values.js";
import { Lesson } from "./lesson.js";
import { Refutation } from "./refutation.js";
import { informed, isMistake, verdictOf } from "./verdict.js";

/** @import {Move} from "../types.js" */

export class Why extends Lesson {
  /** The explained lines, by their first move. Null while one is being fetched. @type {Map<string | undefined, Refutation | null>} */
  #lines = new Map();

  get step() {
    return Math.min(this.session.lesson?.count ?? 0, this.lastStep);
  }

  set step(count) {
    this.session.lesson = { ...this.session.lesson, kind: "why", count };
  }

  /** The review may prove more while this is on show. */
  get #explanation() {
    const { session } = this;
    const played = this.#lines.get(session.node.move?.text);
    return played && informed(played.explanation, session.judgementOf(session.node));
  }

  get #better() {
    const explanation = this.#explanation;
    return explanation && isMistake(explanation) ? explanation.best : null;
  }

  get #showsBetter() {
    return Boolean(this.session.lesson?.isBetter && this.#better);
  }

  get #wasWon() {
    return this.#explanation?.before.bounds[0] === 1;
  }

  get title() {
    if (!this.#showsBetter) return "Why?";
    return this.#wasWon ? "The win that was there" : "The better move";
  }

  follow() {
    const lines = this.#lines;
    const better = this.#showsBetter ? this.#better : null;
    const text = (better ?? this.session.node.move)?.text;
    this.refutation = lines.get(text) ?? null;
    if (connection.isLost && !this.refutation) lines.delete(text); // it is asked again
    if (connection.isLost || this.isBusy || lines.has(text)) return;
    lines.set(text, null);
    this.ask(async () => {
      lines.set(text, await (better ? this.#lineOf(better) : this.#playedLine()));
    });
  }

  async #playedLine() {
    const { node } = this.session;
    const explanation = await requests.explain(node.line, this.signal);
    const reply = !explanation.steps.length && this.#reviewsReply;
    const { steps } = reply ? await requests.play(node.line, [reply.text]) : explanation;
    return new Refutation(node, { ...explanation, steps });
  }

  /** The reply that the review has proven to keep the value, if any. */
  get #reviewsReply() {
    const { node, reviewed } = this.session;
    const next = reviewed?.path.find(({ parent }) => parent === node);
    return next?.judgement?.better ?? (next && !isUnproven(next.judgement) ? next.move : null);
  }

  /** @param {Move} better */
  async #lineOf(better) {
    const from = /** @type {GameNode} */ (this.session.node.parent);
    const { steps } = await requests.play(from.line, [better.text]);
    const node = new GameNode(steps[0], from);
    return new Refutation(node, await requests.explain(node.line, this.signal), true);
  }

  words() {
    const { session, refutation } = this;
    const [explanation, better] = [this.#explanation, this.#better];
    if (!refutation || !explanation) return super.words();
    const verdict = [
      verdictOf(explanation, this.#showsBetter ? "The move played" : "That"),
      better && `Better: ${session.game.moveWords(better)}.`,
      !this.#showsBetter && refutation.spoken(session, explanation.missed),
    ];
    return refutation.words(session, verdict.filter(Boolean).join(" "), this);
  }

  actions() {
    const isBetter = !this.#showsBetter;
    const label = isBetter
      ? `Show the ${this.#wasWon ? "win" : "better move"}`
      : "Show the mistake";
    const toggle = () => {
      this.session.lesson = { kind: "why", count: 0, isBetter };
      this.session.dismiss();
    };
    return [this.#better && this.action(label, toggle), ...super.actions()];
  }
}
