// Joins the page's parts to the browser's events.

import { App } from "./app.js";
import { openFile, openText } from "./dialogs/open.js";
import { byId, update } from "./dom.js";
import { keepFocusOff, settleTabStops } from "./focus.js";
import { drawHeader } from "./header.js";
import { press } from "./keys.js";
import { markOverflow } from "./overflow.js";
import { ignoreStrayRepeats } from "./repeats.js";
import { silence } from "./requests.js";
import { small, wide } from "./screen.js";
import { connection } from "./server.js";
import { restoreTheme } from "./theme.js";

const app = new App();

/** @param {Promise<void>} opening */
const report = (opening) =>
  opening.catch((error) => app.view?.session.fail("That cannot be opened", error));

restoreTheme();
ignoreStrayRepeats();
update(byId("restart"), `quartofour web --port ${location.port || 80}`);

app.addEventListener("open", () => drawHeader(app));
byId("stage").addEventListener("click", () => app.view?.session.dismiss());
connection.addEventListener("change", () => {
  byId("gone").hidden = !connection.isLost;
  app.view?.session.changed();
});
silence.addEventListener("change", () => (byId("silent").hidden = !silence.isLong));
for (const size of [small, wide])
  size.addEventListener("change", () => app.view?.session.changed());
addEventListener("hashchange", () => {
  document.querySelector("dialog")?.close(); // it is about the game that was left
  app.restore();
});
addEventListener("resize", markOverflow);
addEventListener("scroll", markOverflow, true);
document.addEventListener("visibilitychange", () => app.view?.session.changed());
document.addEventListener("mousedown", keepFocusOff);
document.addEventListener("focusin", settleTabStops);
document.addEventListener("keydown", (event) => {
  if (app.view && press(app.view, event)) event.preventDefault();
});
document.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text");
  if (text && !app.view?.setUp && !document.querySelector("dialog[open]")) {
    report(openText(app, text));
  }
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  document.querySelector("dialog")?.close();
  report(openFile(app, file));
});

app.restore();
