// Keeps the searches that the session needs running, and stops each one that it no longer needs.

import * as requests from "./requests.js";
import { ServerGone, connection, pause } from "./server.js";
import { isUnjudged, isUnproven, proven, provenCount } from "./values.js";

/** @import {Session} from "./session.js" */
/** @import {GameNode} from "./tree.js" */
/** @import {Analysis, Judgement} from "./types.js" */

const ANALYSIS_SECONDS = 20;
const LONG_ANALYSIS_SECONDS = 300;
const REVIEW_SECONDS = 1; // for each move
const LONG_REVIEW_SECONDS = 10;
const SETTLE_MS = 80; // stepping quickly through a game starts no search
const LEAST_REPLY_MS = 450; // so that the user sees their own move before the reply

export class Searches {
  /** The reply or the analysis. @type {{node: GameNode, task: string, stop: AbortController} | null} */
  #current = null;
  /** @type {GameNode | null} */
  #longerAt = null;
  /** @type {{done: number, stop: AbortController} | null} */
  review = null;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  get #seconds() {
    return this.#longerAt === this.session.node ? LONG_ANALYSIS_SECONDS : ANALYSIS_SECONDS;
  }

  get canThinkLonger() {
    return (
      this.session.node.analysedSeconds === ANALYSIS_SECONDS && this.#seconds === ANALYSIS_SECONDS
    );
  }

  get isAnalysing() {
    const { node, isAnalysing, awaitsSolver } = this.session;
    const isDue = !node.position.over && node.analysedSeconds < this.#seconds;
    return isAnalysing && isDue && !awaitsSolver;
  }

  thinkLonger() {
    this.#longerAt = this.session.node;
    this.session.changed();
  }

  /** @param {boolean} isWanted False while the game is not on show. */
  follow(isWanted) {
    const { node, awaitsSolver, level } = this.session;
    const analysis = this.isAnalysing && !document.hidden ? `analyse ${this.#seconds}` : "";
    const isPossible = isWanted && !connection.isLost;
    const task = !isPossible ? "" : awaitsSolver ? `reply ${level}` : analysis;
    if (this.#current?.node === node && this.#current.task === task) return;
    this.#current?.stop.abort();
    this.#current = { node, task, stop: new AbortController() };
    const { signal } = this.#current.stop;
    if (!task) return;
    const work = awaitsSolver ? this.#reply(node, level, signal) : this.#analyse(node, signal);
    work.catch((error) => {
      if (signal.aborted || error instanceof ServerGone) return;
      if (awaitsSolver) this.session.isLive = false; // "Let it move" tries again
      this.session.fail("The search failed", error);
    });
  }

  /** @type {(node: GameNode, level: number, signal: AbortSignal) => Promise<void>} */
  async #reply(node, level, signal) {
    const reply = requests.reply(node.line, level, signal);
    const [step] = await Promise.all([reply, pause(LEAST_REPLY_MS)]);
    if (signal.aborted || this.session.node !== node) return;
    const next = node.after([step]);
    next.proof = step.proof ?? null;
    this.session.go(next, true);
  }

  /** @type {(node: GameNode, signal: AbortSignal) => Promise<void>} */
  async #analyse(node, signal) {
    const seconds = this.#seconds;
    await pause(SETTLE_MS);
    /** @param {Analysis} news */
    const keep = (news) => {
      // An analysis that starts again must first catch up with the one on show.
      if (!node.analysis || provenCount(news) >= provenCount(node.analysis)) node.analysis = news;
      this.session.changed();
    };
    const result = await requests.analyse(node.line, seconds, signal, keep);
    const isComplete = result.values.every((value) => value.distance || proven(value) === 0);
    node.analysedSeconds = isComplete ? Infinity : seconds;
    keep(result);
  }

  /** Reviews the line on show. */
  startReview() {
    this.review?.stop.abort();
    this.review = null;
    this.session.reviewed = this.session.node.end;
    this.resumeReview();
    this.session.changed();
  }

  /** The moves that the review has yet to judge. */
  get unjudged() {
    const played = this.session.reviewed?.path.slice(1) ?? [];
    return played.filter(({ judgement }) => isUnjudged(judgement));
  }

  resumeReview() {
    if (this.unjudged.length) this.#review(REVIEW_SECONDS);
  }

  /** Finishes a review that was stopped, or else gives each move more time. */
  continueReview() {
    this.#review(this.unjudged.length ? REVIEW_SECONDS : LONG_REVIEW_SECONDS);
  }

  /** @param {number} seconds */
  async #review(seconds) {
    const { session } = this;
    const end = session.reviewed;
    if (!end) return;
    const review = { done: 0, stop: new AbortController() };
    this.review = review;
    session.changed();
    /** @type {(news: {ply: number, moves?: Judgement[]}) => void} */
    const onNews = ({ ply, moves = [] }) => {
      review.done = 1 - ply / end.ply; // it works back from the end
      for (const [index, node] of end.path.slice(ply + 1).entries()) {
        judge(node, { ...moves[index], isRough: true });
      }
      session.changed();
    };
    try {
      const { moves } = await requests.review(end.line, seconds, review.stop.signal, onNews);
      for (const [index, node] of end.path.slice(1).entries()) judge(node, moves[index]);
    } catch (error) {
      if (!review.stop.signal.aborted) session.fail("The review failed", error);
    }
    if (this.review === review) this.review = null;
    session.changed();
  }

  stop() {
    this.follow(false);
    this.review?.stop.abort();
  }
}

/**
 * An earlier review, of this line or another, may have found more.
 * @type {(node: GameNode, judgement: Judgement) => void}
 */
function judge(node, judgement) {
  const old = node.judgement;
  if (isUnjudged(old) || (isUnproven(old) && !isUnjudged(judgement))) node.judgement = judgement;
}
