// Where the game was won and lost.

import { button } from "../controls.js";
import { html } from "../dom.js";
import { isUnproven } from "../values.js";
import { capitalised, counted } from "../words.js";
import { faultOf, outlookWords } from "./judgement.js";
import { plot } from "./plot.js";

/** @import {Searches} from "../searches.js" */
/** @import {Session} from "../session.js" */
/** @import {GameNode} from "../tree.js" */
/** @import {Tag} from "../types.js" */

/** @type {(session: Session, searches: Searches) => Tag} */
export function reviewPanel(session, searches) {
  const { node } = session;
  const { review } = searches;
  const path = node.end.path;
  const played = path.slice(1);
  const faults = played.filter(({ judgement }) => faultOf(judgement));
  const nextFault = faults.find(({ ply }) => ply > node.ply) ?? faults[0];
  const isReviewed = played.some(({ judgement }) => judgement);
  const isDue = !played.length || played.some(({ judgement }) => !judgement);
  const start = button("Review the game", () => searches.startReview(), {
    class: node.end.position.over ? "small primary" : "small",
    off: !played.length,
  });
  const action = review
    ? button("Stop", () => review.stop.abort(), { class: "small" })
    : isDue
      ? start
      : nextFault && button("Next mistake", () => session.go(nextFault), { class: "small" });
  return html(
    "section",
    { class: "panel review", "aria-label": "Review" },
    html(
      "header",
      {},
      html("h2", {}, "Review"),
      !review &&
        !isDue &&
        played.some(({ judgement }) => isUnproven(judgement)) &&
        button("Go on", () => searches.startReview(true), {
          class: "small",
          title: "Give each move more time",
        }),
      action,
      review && html("progress", { value: review.done, "aria-label": "Review so far" }),
    ),
    isReviewed && plot(session, path),
    isReviewed &&
      html("p", { class: "remark", role: "status" }, remark(session) ?? summary(session, played)),
  );
}

/** @type {(session: Session, played: GameNode[]) => string} */
function summary({ names }, played) {
  const open = played.filter(({ judgement }) => isUnproven(judgement));
  const noun = open.length ? "proven mistake" : "mistake";
  const counts = names.map((name, player) => {
    const own = played.filter(({ parent }) => parent?.position.player === player);
    return `${name}: ${counted(own.filter(({ judgement }) => judgement?.better).length, noun)}.`;
  });
  return [...counts, open.length ? `${counted(open.length, "move")} unproven.` : ""].join(" ");
}

/** On the move that is on show, if it was at fault. @param {Session} session */
function remark(session) {
  const { game, names, node } = session;
  const { judgement, parent } = node;
  const fault = faultOf(judgement);
  if (!fault || !judgement || !parent) return null;
  const { before, after } = judgement;
  const better = judgement.better ?? judgement.preferred;
  const offer = fault.isProven ? "Better:" : "Try:";
  const change = `${names[parent.position.player]} turned ${outlookWords(before)} into ${outlookWords(after)}.`;
  return [
    html("strong", {}, `${capitalised(fault.name)}${fault.isProven ? "" : ", unproven"}. `),
    `${change} `,
    better &&
      button(
        [offer, ...game.moveLabel(better)],
        () => session.play([better.text], { from: parent, isLive: false }),
        { class: "move better", "aria-label": `${offer} ${game.moveWords(better)}` },
      ),
  ];
}
