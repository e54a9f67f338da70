// A game's options as words, such as `squares attributes=height,fill` or `size=7`.

/** @param {object} options */
export const wordsOf = (options) =>
  Object.entries(options)
    .flatMap(([name, value]) => (value === true ? name : value === false ? [] : `${name}=${value}`))
    .join(" ");

/**
 * What the words do not give stays as it is in `usual`, whose lists hold every choice.
 * @type {(text: string, usual: object) => object}
 */
export function optionsIn(text, usual) {
  const given = new Map(text.split(" ").map((word) => [word.split("=")[0], word.split("=")[1]]));
  const options = Object.entries(usual).map(([name, value]) => {
    if (typeof value === "boolean") return [name, given.has(name)];
    if (typeof value === "number") return [name, Number(given.get(name)) || value];
    const chosen = value.filter((/** @type {string} */ c) =>
      given.get(name)?.split(",").includes(c),
    );
    return [name, chosen.length ? chosen : value];
  });
  return Object.fromEntries(options);
}

/** Whether `optionsIn` has a use for all of the text. @type {(text: string, usual: object) => boolean} */
export function areOptions(text, usual) {
  /** @param {string} words */
  const termsOf = (words) => words.split(/[ =,]/).filter(Boolean);
  const used = termsOf(wordsOf(optionsIn(text, usual)));
  return termsOf(text).every((term) => used.includes(term));
}
