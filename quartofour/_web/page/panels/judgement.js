// What a review says of a move.

import { percent } from "../values.js";

/** @import {Judgement, Outlook} from "../types.js" */

/** @param {Outlook} outlook */
export function outlookWords({ value, estimate }) {
  if (value !== null) return ["a loss", "a draw", "a win"][value + 1];
  return estimate === null ? "an unproven position" : `about ${percent(estimate)}% to win`;
}

/** What a mistake lost. It may be proven to lose the win while its own value is unknown. @param {Judgement} judgement */
export function slipWords({ before, after, better }) {
  const left = better && after.value === null ? "at most a draw" : outlookWords(after);
  return `turned ${outlookWords(before)} into ${left}`;
}

/**
 * Null for a move with no known fault.
 * @type {(judgement: Judgement | null) => {sign: string, name: string, isProven: boolean} | null}
 */
export function faultOf(judgement) {
  if (!judgement) return null;
  const { after, better, preferred } = judgement;
  if (better) return { sign: after.value === -1 ? "??" : "?", name: "mistake", isProven: true };
  return preferred && { sign: "?!", name: "doubtful move", isProven: false };
}
