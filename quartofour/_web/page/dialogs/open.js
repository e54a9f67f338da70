// Opens a game from a file or from pasted text.

import { button } from "../controls.js";
import { byId, html, update } from "../dom.js";
import * as server from "../server.js";
import { openDialog } from "./dialog.js";

/** @import {App} from "../app.js" */

const EXAMPLE = "quarto squares\n:7 b2:c a1:3";
const FAILURE = "That cannot be opened";

/** @type {(app: App, text: string) => Promise<void>} */
export async function openText(app, text) {
  const link = text.trim().match(/^http\S*(#start=\S+)$/);
  if (link) return app.openAddress(link[1]);
  const session = app.view?.session;
  return app.open(await server.read(text, session?.node.line), undefined, session?.isAnalysing);
}

/** @type {(app: App, file: File) => Promise<void>} */
export async function openFile(app, file) {
  if (file.size > server.MOST_BYTES) {
    throw new Error(`a game file has at most ${server.MOST_BYTES / 1024} KiB`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const isWide = bytes[0] === 0xff && bytes[1] === 0xfe; // as Windows PowerShell writes
  return openText(app, new TextDecoder(isWide ? "utf-16le" : "utf-8").decode(bytes));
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
