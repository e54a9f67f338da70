// The game as a file, as text and as a link. None of it needs the server.

import { addressOf, joined } from "../address.js";
import { button, icon } from "../controls.js";
import { html, update } from "../dom.js";
import { openDialog } from "./dialog.js";

/** @import {Session} from "../session.js" */
/** @import {View} from "../view.js" */
/** @import {Tag} from "../types.js" */

/** @type {(label: string, text: string, rows: number, copied: string, onCopied: (text: string) => void) => Tag} */
function copyable(label, text, rows, copied, onCopied) {
  /** @type {(click: any) => Promise<void>} */
  const copy = ({ currentTarget: control }) =>
    navigator.clipboard.writeText(text).then(
      () => onCopied(text),
      () => control.parentElement.querySelector("textarea").select(), // to be copied by hand
    );
  const area = html("textarea", { rows, readonly: true }, text);
  return html(
    "div",
    { class: "copyable" },
    html("label", { class: "field" }, html("span", {}, label), area),
    button(copied === text ? [icon("check"), "Copied"] : "Copy", copy, {
      "aria-label": `Copy the ${label.toLowerCase()}`,
    }),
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

/**
 * The line on show as a game file. The server has written the moves. The players can change while
 * it is gone, so their comments are added here, exactly as `write_record` in Python writes them.
 * @param {Session} session
 */
function recordOf({ node: { end }, people, seats }) {
  const isDecided = end.position.over && people.some(Boolean);
  const onBoard = { how: "", winner: isDecided ? end.position.winner : null, cause: "" };
  const { how, winner, cause } = end.ending ?? onBoard;
  const areNamed = people.every(Boolean) && people[0] !== people[1];
  const notes = [
    ...people.map((name, player) => name && `player ${player}: ${name}`),
    ...seats.map((level, player) => level && `solver for player ${player}: level ${level}`),
    isDecided && winner === null && "a draw",
    winner !== null && `winner: ${areNamed ? people[winner] : `player ${winner}`}`,
    how === "forfeit" && `forfeit: ${cause ?? ""}`.trim(),
  ];
  const comments = notes.map((note) => note && `# ${note.replace(/\s/g, " ")}`);
  const lines = [how !== "forfeit" && how, ...comments].filter(Boolean);
  return end.record + lines.map((line) => `${line}\n`).join("");
}

/** @type {(view: View) => {position?: string, record?: string, hint: string}} */
function contentsOf({ session, setUp, node }) {
  if (setUp) {
    const { position, record } = setUp.step ?? {};
    const hint = position
      ? "This is the position that you are setting up."
      : "Until the position that you are setting up can be used, only the link holds it.";
    return { position: position?.notation, record, hint };
  }
  const hint = session.node.sideLine
    ? "This is the side line on show. Only the link holds the main line too."
    : "Only the link holds the side lines.";
  return { position: node.position.notation, record: recordOf(session), hint };
}

/** A link to the puzzle, without the moves that solve it. @param {Session} session */
function puzzleLink({ lesson, node, seats }) {
  if (lesson?.kind !== "puzzle" || !node.parent) return undefined;
  const players = seats.map((level) => level || "person").join();
  return new URL(joined({ start: node.line.start, players, puzzle: lesson.count }), location.href)
    .href;
}

/** The dialog redraws as the game changes, since the solver may move meanwhile. @param {View} view */
export function openSave(view) {
  const { session } = view;
  const { body, closed } = openDialog("Save and share");
  const name = `${session.node.position.game}-${new Date().toISOString().slice(0, 10)}.txt`;
  let copied = "";

  /** @type {(label: string, text: string | undefined, rows: number) => Tag | null} */
  const field = (label, text, rows) =>
    text ? copyable(label, text, rows, copied, onCopied) : null;

  /** @param {string} text */
  function onCopied(text) {
    copied = text;
    draw();
  }

  function draw() {
    const { position, record, hint } = contentsOf(view);
    update(
      body,
      field("Position", position, 1),
      field("Game", record, 4),
      field("Puzzle", puzzleLink(session), 2),
      field("Link", new URL(addressOf(session), location.href).href, 2),
      html(
        "footer",
        {},
        html("p", { class: "hint" }, hint),
        button([icon("save"), "Save as a file"], () => download(name, record ?? ""), {
          class: "primary",
          off: !record,
        }),
      ),
    );
  }
  draw();
  session.addEventListener("change", draw);
  closed.then(() => session.removeEventListener("change", draw));
}
