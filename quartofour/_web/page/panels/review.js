// Where the game was won and lost.

import { button } from "../controls.js";
import { html } from "../dom.js";
import { ownMistakes } from "../lessons/learn.js";
import { wide } from "../screen.js";
import { isUnproven } from "../values.js";
import { capitalised, counted } from "../words.js";
import { faultOf, slipWords } from "./judgement.js";
import { plot } from "./plot.js";

/** @import {Searches} from "../searches.js" */
/** @import {Session} from "../session.js" */
/** @import {GameNode} from "../tree.js" */
/** @import {Child, Study, Tag} from "../types.js" */

/** @type {(session: Session, searches: Searches) => Tag} */
export function reviewPanel(session, searches) {
  const { node, reviewed } = session;
  const { review } = searches;
  const { end } = node;
  const start = () => {
    searches.startReview();
    if (!wide.matches) scrollTo(0, 0); // the remark is beside the board
  };
  const isOpen = reviewed?.path.slice(1).some(({ judgement }) => isUnproven(judgement));
  const actions = [
    isOpen &&
      button("Go on", () => searches.continueReview(), {
        class: "small",
        title: searches.unjudged.length ? "Review the other moves" : "Give each move more time",
      }),
    end !== reviewed &&
      button(reviewed && end.sideLine ? "Review this line" : "Review the game", start, {
        class: end.position.over && !reviewed ? "small primary" : "small",
        off: !end.parent,
      }),
  ];
  return html(
    "section",
    { class: "panel review", "aria-label": "Review" },
    html(
      "header",
      {},
      html("h2", {}, "Review"),
      review ? button("Stop", () => review.stop.abort(), { class: "small" }) : actions,
      review && html("progress", { value: review.done, "aria-label": "Review so far" }),
    ),
    reviewed?.parent && plot(session, reviewed),
    wide.matches && reviewed && reviewRemark(session, searches),
  );
}

/**
 * What the review says of the move on show, or else of the game, and where to go from here.
 * @type {(session: Session, searches: Searches) => Tag[]}
 */
export function reviewRemark(session, searches) {
  const { node } = session;
  const played = session.reviewed?.path.slice(1) ?? [];
  const faults = played.filter(({ judgement }) => faultOf(judgement));
  // A side line stands in place of the move at which it leaves the game.
  const { ply } = node.path.slice(1).find((own) => !played.includes(own)) ?? node;
  const next = faults.find((fault) => fault.ply > ply) ?? faults[0];
  const [offered, [firstOwn]] = [offers(session), ownMistakes(session)];
  const words = remark(session) ?? (searches.review ? "Reviewing…" : summary(session, played));
  return [
    html("p", { class: "remark", role: "status" }, words),
    html(
      "div",
      { class: "row offers" },
      next &&
        button("Next mistake", () => session.go(next), { class: "small", "data-repeats": true }),
      offered,
      firstOwn &&
        !searches.review &&
        (wide.matches || !offered.length) &&
        button(
          "Learn from your mistakes",
          () => session.study({ kind: "learn", count: 0 }, firstOwn),
          { class: "small" },
        ),
    ),
  ];
}

/** @type {(session: Session, played: GameNode[]) => string} */
function summary(session, played) {
  const reviewed = session.reviewed ?? session.node;
  const names = session.reviewedNames;
  const open = played.filter(({ judgement }) => isUnproven(judgement));
  const noun = open.length ? "proven mistake" : "mistake";
  const counts = names.map((name, player) => {
    const own = played.filter(({ parent }) => parent?.position.player === player);
    return `${name}: ${counted(own.filter(({ judgement }) => judgement?.better).length, noun)}.`;
  });
  const unproven = open.length && `${counted(open.length, "move")} unproven.`;
  return [coverage(reviewed, session.node), ...counts, unproven].filter(Boolean).join(" ");
}

/** Which moves the review covers, unless those are the line on show. @type {(reviewed: GameNode, shown: GameNode) => string} */
function coverage(reviewed, shown) {
  const { end, ply, sideLine } = reviewed;
  const moves = end === reviewed ? "" : `up to move ${ply} of ${end.ply}`;
  const line = end === shown.end ? "" : sideLine ? "in another line" : "in the main line";
  return moves || line ? `Reviewed ${[moves, line].filter(Boolean).join(" ")}.` : "";
}

/** The comment on the move on show, if it was a mistake. @param {Session} session */
function remark(session) {
  const { node } = session;
  const judgement = session.judgementOf(node);
  const fault = faultOf(judgement);
  if (!fault || !judgement || !node.parent) return null;
  return [
    html("strong", {}, `${capitalised(fault.name)}${fault.isProven ? "" : ", unproven"}. `),
    `${session.reviewedNames[node.parent.position.player]} ${slipWords(judgement)}.`,
  ];
}

/** @type {(session: Session) => Child[]} */
function offers(session) {
  const { game, node } = session;
  const judgement = session.judgementOf(node);
  const better = judgement?.better ?? judgement?.preferred;
  if (!better || !node.parent) return [];
  const [from, offer] = [node.parent, judgement?.better ? "Better:" : "Try:"];
  /** A win that was thrown away comes first. @type {Study} */
  const why = { kind: "why", count: 0, isBetter: judgement?.before.value === 1 };
  return [
    button(
      [offer, ...game.moveLabel(better)],
      () => session.play([better.text], { from, isLive: false }),
      {
        class: "move better",
        "aria-label": `${offer} ${game.moveWords(better)}`,
      },
    ),
    judgement?.better && button("Why?", () => session.study(why), { class: "small" }),
  ];
}
