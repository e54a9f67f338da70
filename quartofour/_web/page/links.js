// Extracts a link from the words and the punctuation around it.

const LINK = /#start=[^\s"'<>`“”«»\]]+/;
const PUNCTUATION = ".,;:?…)]}'’_";
const NOTATION = "!*"; // punctuation too, except at the end of moves or of a draft

/** The first address in some text. @param {string} text */
export const linkIn = (text) => text.match(LINK)?.[0];

/** The address without any trailing punctuation of the sentence around it. @param {string} address */
export function trimmed(address) {
  const endsInNotation = /^&(moves|setup)=/.test(address.slice(address.lastIndexOf("&")));
  const marks = endsInNotation ? PUNCTUATION : PUNCTUATION + NOTATION;
  let end = address.length;
  while (end && marks.includes(address[end - 1])) end--;
  return address.slice(0, end);
}

/** An address that trimming leaves whole, even if it ends in a name such as "Bo Jr.". @param {string} address */
export function sealed(address) {
  if (trimmed(address) === address) return address;
  return `${address.slice(0, -1)}%${address.charCodeAt(address.length - 1).toString(16)}`;
}
