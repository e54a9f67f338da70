// The worker's end of python.js. Its first message brings the files, and the others are requests.

import { startPython } from "./start.js";

const MS_BETWEEN_CHECKS = 80; // each check of a lease is a blocking request

/** @type {Promise<(...request: unknown[]) => string>} */
let answering;

/** @param {string} lease */
function isRevoked(lease) {
  const request = new XMLHttpRequest();
  request.open("GET", lease, false);
  try {
    request.send();
  } catch {
    return true;
  }
  return request.status !== 200;
}

/** A function that says whether the page has stopped a search. @param {string} lease */
function watch(lease) {
  let [isUnwanted, checkedAt] = [false, -Infinity];
  return () => {
    if (!isUnwanted && performance.now() > checkedAt + MS_BETWEEN_CHECKS) {
      isUnwanted = isRevoked(lease);
      checkedAt = performance.now();
    }
    return isUnwanted;
  };
}

onmessage = async ({ data: { files, route, body, lease } }) => {
  try {
    answering ??= startPython(files).then(
      (pyodide) => pyodide.pyimport("quartofour._web.in_browser").answer,
    );
    const answer = await answering;
    if (files) return postMessage({});
    /** @param {string} line */
    const report = (line) => postMessage({ lease, line, isLast: false });
    postMessage({ lease, line: answer(route, body, watch(lease), report), isLast: true });
  } catch (error) {
    postMessage({ fault: String(error).trim().split("\n").at(-1) }); // a traceback ends in its cause
  }
};
