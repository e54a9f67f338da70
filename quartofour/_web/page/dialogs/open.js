// Opens a game from a file or from pasted text.

import { button } from "../controls.js";
import { byId, html, update } from "../dom.js";
import { linkIn } from "../links.js";
import * as requests from "../requests.js";
import { MOST_BYTES } from "../server.js";
import { openDialog } from "./dialog.js";

/** @import {App} from "../app.js" */

const EXAMPLE = "quarto squares\n:7 b2:c a1:3";
const FAILURE = "That cannot be opened";
const TOO_LONG = "it is too long to be a game";
const LONGEST_FILE = 0.7 * MOST_BYTES; // so that it fits a request in Base64

/** @type {(app: App, text: string) => Promise<void>} */
export async function openText(app, text) {
  const session = app.view?.session;
  const link = linkIn(text);
  // A game with moves may have a link among its comments.
  const reading = await read(text, session?.node.line).catch((error) => {
    if (!link) throw error;
  });
  if (!reading || (link && !reading.moves.length)) return app.openAddress(link ?? "");
  const { seats, isAnalysing } = app.settings;
  if (reading.continues && session && session === app.view?.session) {
    if (!session.lesson) session.keepForBack(); // the end of a lesson does that too
    session.draft = null;
    session.study(null);
    return session.play(reading.moves, { from: session.node.path[0] });
  }
  // Unless it names the solver, a game with moves or an ending is one between other people.
  const players = reading.seats ?? (reading.moves.length || reading.ending ? undefined : seats);
  return app.open(reading, { seats: players, isAnalysing, waits: true });
}

/** @type {typeof requests.read} */
async function read(text, shown) {
  if (new Blob([JSON.stringify({ text, shown })]).size > MOST_BYTES) throw new Error(TOO_LONG);
  return requests.read(text, shown);
}

/** @type {(app: App, file: File) => Promise<void>} */
export async function openFile(app, file) {
  const text = await requests.decode(await file.slice(0, LONGEST_FILE).arrayBuffer());
  if (file.type.startsWith("image/") || text.includes("\0")) {
    throw new Error("a game file holds text, and this is a picture or other data");
  }
  if (file.size > LONGEST_FILE) throw new Error(TOO_LONG);
  return openText(app, text);
}

/** @param {App} app */
export function openOpen(app) {
  const dialog = openDialog("Open a game");
  const text = () => /** @type {HTMLTextAreaElement} */ (byId("pasted")).value;
  /** @type {(event: {target: HTMLInputElement}) => void} */
  const onchange = ({ target }) => {
    const file = target.files?.[0];
    if (file) dialog.finish(FAILURE, openFile(app, file));
    target.value = ""; // so that the same file can be chosen again
  };
  update(
    dialog.body,
    html(
      "label",
      { class: "field" },
      html("span", {}, "Paste a position, a game, moves, or a download from Abstract Play"),
      html("textarea", { id: "pasted", rows: 6, spellcheck: "false", placeholder: EXAMPLE }),
    ),
    html(
      "footer",
      {},
      html("p", { class: "hint" }, "You can also paste, or drop a file, anywhere on the page."),
      button("Choose a file…", () => byId("picker").click()),
      button("Open", () => dialog.finish(FAILURE, openText(app, text())), { class: "primary" }),
    ),
    html("input", { id: "picker", type: "file", hidden: true, onchange }),
  );
  byId("pasted").focus();
}
