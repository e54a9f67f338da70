// The options of a position that is being set up, and the word on whether it is possible.

import { button } from "../controls.js";
import { classes, html } from "../dom.js";
import { connection } from "../server.js";
import { sentence, sideName } from "../words.js";

/** @import {SetUp} from "../setup.js" */
/** @import {Tag} from "../types.js" */

/** @param {string} prompt */
export const setUpStatus = (prompt) => [
  html("div", { class: "headline" }, html("h2", {}, "Set up a position")),
  html("p", { class: "prompt" }, prompt),
];

/** @param {SetUp} setUp */
function word({ result }) {
  if (connection.isLost) return "It cannot be checked while the server is gone.";
  if (!result) return "Checking…";
  if ("fault" in result) return sentence("Not possible", result.fault);
  const { over, winner, player } = result.position;
  if (!over) return `Possible. ${sideName(player)} is to move.`;
  return `Possible, and the game is over: ${winner === null ? "a draw" : `${sideName(winner).toLowerCase()} has won`}.`;
}

/** @type {(setUp: SetUp, begin: (start: string) => void, cancel: () => void) => Tag} */
export function setUpPanel(setUp, begin, cancel) {
  const { position, result, host, editor } = setUp;
  const clear = () => {
    editor.clear();
    host.changed();
  };
  return html(
    "section",
    { class: "panel set-up", "aria-label": "Set up", "data-key": "set-up" },
    html(
      "p",
      {
        class: classes({ word: true, good: position, error: result && !position }),
        role: "status",
      },
      word(setUp),
    ),
    html(
      "div",
      { class: "row" },
      button("Use this position", () => position && begin(position.notation), {
        class: "primary",
        off: !position,
      }),
      button("Clear", clear),
      button("Cancel", cancel),
    ),
    html("h2", {}, "Options"),
    setUp.game.optionsForm(setUp.options, (options) => {
      setUp.options = options;
      host.changed();
    }),
  );
}
