// The game as a file, as text and as a link. None of it needs the server.

import { addressOf } from "../address.js";
import { button, icon } from "../controls.js";
import { html, update } from "../dom.js";
import { openDialog } from "./dialog.js";

/** @import {Session} from "../session.js" */
/** @import {Tag} from "../types.js" */

/** @type {(label: string, text: string, rows: number) => Tag} */
function copyable(label, text, rows) {
  /** @type {(click: any) => Promise<void>} */
  const copy = ({ currentTarget: control }) =>
    navigator.clipboard.writeText(text).then(
      () => update(control, icon("check"), "Copied"),
      () => control.parentElement.querySelector("textarea").select(), // to be copied by hand
    );
  const area = html("textarea", { rows, readonly: true }, text);
  return html(
    "div",
    { class: "copyable" },
    html("label", { class: "field" }, html("span", {}, label), area),
    button("Copy", copy, { "aria-label": `Copy the ${label.toLowerCase()}` }),
  );
}

/** @type {(name: string, text: string) => void} */
function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** @param {Session} session */
export function openSave(session) {
  const { position, end } = session.node;
  const name = `${position.game}-${new Date().toISOString().slice(0, 10)}.txt`;
  update(
    openDialog("Save and share").body,
    copyable("Position", position.notation, 1),
    copyable("Game", end.record, 4),
    copyable("Link", new URL(addressOf(session), location.href).href, 2),
    html(
      "footer",
      {},
      html("p", { class: "hint" }, "Only the link holds the side lines."),
      button([icon("save"), "Save as a file"], () => download(name, end.record), {
        class: "primary",
      }),
    ),
  );
}
