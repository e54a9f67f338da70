// The verdict, the best line, and every move with its value.

import { button, checkbox, icon } from "../controls.js";
import { classes, html } from "../dom.js";
import { badge, bestOf, describe, isPromising, proven, provenCount, verdict } from "../values.js";
import { counted } from "../words.js";

/** @import {Searches} from "../searches.js" */
/** @import {Session} from "../session.js" */
/** @import {Analysis, Child, Move, Tag} from "../types.js" */

/** @type {(session: Session, searches: Searches) => Tag} */
export function analysisPanel(session, searches) {
  const toggle = checkbox("Analysis", session.isAnalysing, () => session.toggleAnalysis(), {
    role: "switch",
  });
  const { analysis, position } = session.node;
  const waiting = position.over
    ? "The game is over. Step back to see what was possible."
    : session.awaitsSolver
      ? "It goes on after the solver’s move."
      : "Searching…";
  return html(
    "section",
    { class: "panel analysis", "aria-label": "Analysis" },
    html("header", {}, toggle, session.isAnalysing && progress(analysis, searches)),
    session.isAnalysing &&
      html(
        "div",
        { class: "findings" },
        analysis ? findings(session, analysis) : html("p", { class: "hint" }, waiting),
      ),
  );
}

/** @type {(analysis: Analysis | null, searches: Searches) => Tag} */
function progress(analysis, searches) {
  const values = analysis?.values ?? [];
  const count = provenCount({ values });
  const all = counted(values.length, "move");
  return html(
    "span",
    { class: classes({ tally: true, busy: searches.isAnalysing }) },
    analysis && (count < values.length ? `${count} of ${all} proven` : `${all}, all proven`),
    searches.canThinkLonger && button("Go on", () => searches.thinkLonger(), { class: "small" }),
  );
}

/** @type {(session: Session, analysis: Analysis) => Child[]} */
function findings(session, { values, line }) {
  const { names, node } = session;
  const { player } = node.position;
  const value = bestOf(values);

  const fold = () => {
    session.isListing = !session.isListing;
    session.changed();
  };
  const steps = line.map((_, index) => html("li", {}, choice(session, line.slice(0, index + 1))));
  return [
    html(
      "p",
      { class: "verdict" },
      badge(value),
      html("strong", {}, verdict(value, [names[player], names[1 - player]])),
    ),
    html("h3", {}, proven(value) === null ? "Best so far, unproven" : "Best line"),
    html(
      "ol",
      { class: "line", "aria-label": "Best line", "data-arrows": true },
      isPromising(values[0]) && steps,
    ),
    button([icon("forward"), "Every move"], fold, {
      class: "fold",
      "aria-expanded": session.isListing,
    }),
    session.isListing && everyMove(session, values),
  ];
}

/** @type {(session: Session, values: Analysis["values"]) => Tag} */
function everyMove(session, values) {
  const byText = new Map(session.node.position.moves.map((move) => [move.text, move]));
  const items = values.map((value) => {
    const move = /** @type {Move} */ (byText.get(value.move));
    const label = `${session.game.moveWords(move)}: ${describe(value).words}`;
    return html("li", {}, choice(session, [move], label, badge(value)));
  });
  return html("ol", { class: "choices", "aria-label": "Every move", "data-arrows": true }, items);
}

/**
 * A button that shows the last of some moves, and plays them all.
 * @type {(session: Session, moves: Move[], label?: string, value?: Tag) => Tag}
 */
function choice(session, moves, label, value) {
  const move = moves[moves.length - 1];
  const isNext = moves.length === 1;
  const texts = moves.map(({ text }) => text);
  const [show, hide] = [() => session.pointAt(isNext ? move : null), () => session.pointAt(null)];
  return button(
    [...session.game.moveLabel(move), value],
    () => session.play(texts, { isLive: isNext }),
    {
      class: "move",
      "aria-label": label ?? session.game.moveWords(move),
      "data-item": true,
      title: move.text,
      onpointerenter: show,
      onfocus: show,
      onpointerleave: hide,
      onblur: hide,
    },
  );
}
