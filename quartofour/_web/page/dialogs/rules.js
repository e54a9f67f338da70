// The rules and the keys, whose text is in index.html.

import { byId, update } from "../dom.js";
import { games } from "../games.js";
import { openDialog } from "./dialog.js";

/** @param {string} id */
const textOf = (id) => /** @type {HTMLTemplateElement} */ (byId(id)).content.cloneNode(true);

/** @param {string} name */
export function openRules(name) {
  const { title, legend } = games[name];
  const { body } = openDialog(`The rules of ${title}`);
  body.classList.add("rules");
  update(body, legend());
  body.append(textOf(`rules-${name}`), textOf("help"));
}
