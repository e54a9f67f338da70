// The verdict, the best line, and every move with its value.

import { button, checkbox, icon } from "../controls.js";
import { classes, html } from "../dom.js";
import { BEST } from "../listing.js";
import { badge, bestOf, describe, isPromising, proven, provenCount, verdict } from "../values.js";
import { counted } from "../words.js";

/** @import {Searches} from "../searches.js" */
/** @import {Analysis, Child, Move, Tag} from "../types.js" */
/** @import {View} from "../view.js" */

/** @type {(view: View) => Tag} */
export function analysisPanel(view) {
  const { session, searches } = view;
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
        analysis ? findings(view, analysis) : html("p", { class: "hint" }, waiting),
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

/** @type {(view: View, analysis: Analysis) => Child[]} */
function findings(view, { values, line }) {
  const { session, listing } = view;
  const { names, node } = session;
  const { player } = node.position;
  const value = bestOf(values);

  const fold = () => {
    listing.isOpen = !listing.isOpen;
    session.changed();
  };
  const steps = line.map((_, index) =>
    html("li", {}, choice(view, line.slice(0, index + 1), index ? null : BEST)),
  );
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
      "aria-expanded": listing.isOpen,
    }),
    listing.isOpen && everyMove(view, values),
  ];
}

/** @type {(view: View, values: Analysis["values"]) => Tag} */
function everyMove(view, values) {
  const { session, listing } = view;
  const byText = new Map(session.node.position.moves.map((move) => [move.text, move]));
  const items = listing.ordered(values).map((value) => {
    const move = /** @type {Move} */ (byText.get(value.move));
    const label = `${session.game.moveWords(move)}: ${describe(value).words}`;
    return html("li", {}, choice(view, [move], move.text, label, badge(value)));
  });
  const release = () => {
    listing.reset();
    session.changed();
  };
  return html(
    "ol",
    { class: "choices", "aria-label": "Every move", "data-arrows": true, onpointerleave: release },
    items,
  );
}

/**
 * A button that plays some moves, labelled with the last. On hover, the board previews `points`.
 * @type {(view: View, moves: Move[], points: string | null, label?: string, value?: Tag) => Tag}
 */
function choice({ session, listing }, moves, points, label, value) {
  const move = moves[moves.length - 1];
  const texts = moves.map(({ text }) => text);
  /** @param {string | null} pointed */
  const pointAt = (pointed) => () => {
    listing.pointAt(pointed, session.node);
    session.changed();
  };
  return button(
    [...session.game.moveLabel(move), value],
    () => session.play(texts, { isLive: moves.length === 1 }),
    {
      class: "move",
      "aria-label": label ?? session.game.moveWords(move),
      "data-item": true,
      "data-key": `${session.node.ply} ${points ?? texts}`, // no button comes to stand for another move
      title: move.text,
      onpointerenter: pointAt(points),
      onfocus: pointAt(points),
      onpointerleave: pointAt(null),
      onblur: ({ target, relatedTarget }) => {
        if (!target.closest("ol")?.contains(relatedTarget)) listing.reset();
        session.changed();
      },
    },
  );
}
