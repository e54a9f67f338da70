// The options of a position that is being set up, and whether it can be used.

import { button, iconButton } from "../controls.js";
import { classes, html } from "../dom.js";
import { connection } from "../server.js";
import { sentence, sideName } from "../words.js";

/** @import {SetUp} from "../setup.js" */
/** @import {Tag} from "../types.js" */
/** @import {View} from "../view.js" */

/** @param {SetUp} setUp */
function word({ result }) {
  if (connection.isLost) return "It cannot be checked while the server is gone.";
  if (!result) return "Checking…";
  if ("fault" in result) return sentence("Not usable", result.fault);
  const { over, winner, player } = result.position;
  const end = winner === null ? "It is a draw" : `${sideName(winner)} has won`;
  const standing = over ? end : `${sideName(player)} is to move`;
  return `${standing}. Whether a game can lead to this position is not checked.`;
}

/** @type {(view: View, setUp: SetUp) => Tag[]} */
export function setUpRemark(view, setUp) {
  const { step, result, session } = setUp;
  const kind = classes({ word: true, good: step, error: result && !step });
  return [
    html("p", { class: kind, role: "status" }, word(setUp)),
    html(
      "div",
      { class: "row" },
      button("Use this position", () => step && view.open.begin(step), {
        class: "primary",
        off: !step,
      }),
      iconButton("undo", "Undo", () => view.undo(), { off: !view.canUndo, "data-repeats": true }),
      iconButton("redo", "Redo", () => view.redo(), { off: !view.canRedo, "data-repeats": true }),
      button("Clear", () => setUp.clear()),
      button("Cancel", () => session.discardDraft()),
    ),
  ];
}

/** @type {(setUp: SetUp, remark: Tag[]) => Tag} */
export const setUpPanel = (setUp, remark) =>
  html(
    "section",
    {
      class: classes({ panel: true, "set-up": remark.length }),
      "aria-label": "Set up",
      "data-key": "set-up",
    },
    remark,
    html("h2", {}, "Options"),
    setUp.session.game.optionsForm(setUp.draft.options, (options) => setUp.change({ options })),
  );
