// What a move gave away, from its explanation and from what the review has proven.

import { describe, proven } from "../values.js";

/** @import {Explanation, Judgement, Outlook, Value} from "../types.js" */

/** @type {(value: Value, known: Outlook) => Value} */
const settled = (value, { value: known }) =>
  known === null || proven(value) !== null
    ? value
    : { bounds: [known, known], distance: null, estimate: known };

/**
 * Merges the review's results into an explanation, whose own search may have proven less.
 * @type {(explanation: Explanation, judgement: Judgement | null) => Explanation}
 */
export function informed(explanation, judgement) {
  if (!judgement) return explanation;
  const { better } = judgement;
  const before = settled(explanation.before, judgement.before);
  const after = settled(explanation.after, judgement.after);
  if (!better) return { ...explanation, before, after };
  const highest = Math.min(after.bounds[1], before.bounds[0] - 1);
  return {
    ...explanation,
    before,
    after: { ...after, bounds: [after.bounds[0], highest] },
    best: better,
    missed: better.text === explanation.best?.text ? explanation.missed : [],
  };
}

/** @param {Explanation} explanation */
export const isMistake = ({ before, after }) => after.bounds[1] < before.bounds[0];

/** @param {Value} value */
function outcome(value) {
  if (proven(value) !== null) return `a ${describe(value).words}`;
  if (value.bounds[0] === 0) return "at least a draw";
  return value.bounds[1] === 0 ? "at most a draw" : describe(value).words;
}

/** @param {Explanation} explanation */
export function verdictOf(explanation, subject = "That") {
  const [before, after] = [explanation.before, explanation.after].map(outcome);
  return isMistake(explanation)
    ? `${subject} turns ${before} into ${after}.`
    : `${subject} leads to ${after}.`;
}
