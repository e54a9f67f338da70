// Chooses a game, its options and its players.

import { PERSON } from "../address.js";
import { button } from "../controls.js";
import { html, update } from "../dom.js";
import { games } from "../games.js";
import { seatsForm } from "../panels/players.js";
import * as requests from "../requests.js";
import { openDialog } from "./dialog.js";

/** @import {App} from "../app.js" */
/** @import {Session} from "../session.js" */

/** @type {(app: App, session: Session, chosen: string) => void} */
export function openNewGame(app, session, chosen) {
  const dialog = openDialog("New game");
  const { position } = session.node;
  const options = Object.fromEntries(Object.entries(games).map(([n, game]) => [n, game.options]));
  options[position.game] = position.options;
  const { settings } = app;
  let { seats } = settings;

  async function begin() {
    const start = (await requests.setUp(chosen, options[chosen])).position.notation;
    // Analysis that was left on would give a game against the solver away.
    const isAnalysing = settings.isAnalysing && seats.every((level) => level === PERSON);
    await app.open({ start, moves: [] }, { seats, isAnalysing });
  }

  function draw() {
    const cards = Object.entries(games).map(([name, { emblem, title, summary }]) => {
      const choose = () => {
        chosen = name;
        draw();
      };
      const label = [emblem(), html("strong", {}, title), html("span", {}, summary)];
      return button(label, choose, { class: "card", "aria-pressed": name === chosen });
    });
    update(
      dialog.body,
      html("div", { class: "cards", role: "group", "aria-label": "Game" }, cards),
      seatsForm(seats, (changed) => {
        seats = changed;
        draw();
      }),
      games[chosen].optionsForm(options[chosen], (changed) => {
        options[chosen] = changed;
        draw();
      }),
      html(
        "footer",
        {},
        html("p", { class: "hint" }, "Your browser’s Back returns to the game that you leave."),
        button("Start", () => dialog.finish("The game cannot start", begin()), {
          class: "primary",
        }),
      ),
    );
  }
  draw();
}
