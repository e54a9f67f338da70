// A small virtual DOM: describes elements, and updates the page to match. Elements that stay keep
// their focus, their scrolling and a click that is under way. Text only ever becomes a text node,
// so nothing that a user or a file says can become markup.

/** @import {Attributes, Child, Tag} from "./types.js" */

/** @type {WeakMap<Node, Tag>} */
const descriptions = new WeakMap();

/** @type {(children: (Child | Child[])[]) => (Tag | string)[]} */
const shown = (children) => /** @type {(Tag | string)[]} */ (children.flat().filter(Boolean));

/** @type {(namespace: string) => (name: string, attributes?: Attributes, ...children: (Child | Child[])[]) => Tag} */
const tagsOf =
  (namespace) =>
  (name, attributes = {}, ...children) => ({
    namespace,
    name,
    attributes,
    children: shown(children),
  });

export const html = tagsOf("http://www.w3.org/1999/xhtml");
export const svg = tagsOf("http://www.w3.org/2000/svg");

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The names whose conditions hold, for `class`. @param {Record<string, unknown>} conditions */
export const classes = (conditions) =>
  Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");

/** @param {Tag} tag */
export function create(tag) {
  const element = document.createElementNS(tag.namespace, tag.name);
  apply(element, tag);
  return element;
}

/**
 * Gives `parent` these children. An element stays if its name and its `data-key` are the same.
 * @type {(parent: Element, ...children: (Child | Child[])[]) => void}
 */
export function update(parent, ...children) {
  arrange(parent, shown(children));
}

/** @type {(parent: Element, children: (Tag | string)[]) => void} */
function arrange(parent, children) {
  let node = parent.firstChild;
  for (const child of children) {
    const next = node?.nextSibling ?? null;
    if (!node || !reuse(node, child)) {
      const fresh = typeof child === "string" ? child : create(child);
      if (node) node.replaceWith(fresh);
      else parent.append(fresh);
    }
    node = next;
  }
  while (node?.nextSibling) node.nextSibling.remove();
  node?.remove();
}

/** @type {(node: Node, child: Tag | string) => boolean} */
function reuse(node, child) {
  if (typeof child === "string") return node.nodeValue === child;
  const old = descriptions.get(node);
  const fits =
    old?.name === child.name && old.attributes["data-key"] === child.attributes["data-key"];
  if (fits) apply(/** @type {Element} */ (node), child);
  return fits;
}

/** @type {(element: Element, tag: Tag) => void} */
function apply(element, tag) {
  const old = descriptions.get(element)?.attributes ?? {};
  const { attributes } = tag;
  for (const name in old) if (!(name in attributes)) set(element, name, null);
  for (const name in attributes)
    if (attributes[name] !== old[name]) set(element, name, attributes[name]);
  descriptions.set(element, tag);
  arrange(element, tag.children);
}

/** @type {(element: Element, name: string, value: Attributes[string]) => void} */
function set(element, name, value = null) {
  const isSwitch = typeof value === "boolean" && !name.startsWith("aria-");
  if (/^(on|checked$|selected$)/.test(name)) Reflect.set(element, name, value);
  else if (value === null || isSwitch) element.toggleAttribute(name, Boolean(value));
  else element.setAttribute(name, String(value));
}
