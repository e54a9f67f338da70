// How a request reaches Python on the static site. One worker answers the questions about the
// rules, so that a move never waits for a search. Each search that runs has a worker to itself.

import { loading } from "./python/loading.js";
import { Python } from "./python/python.js";

/** @import {Files} from "./python/loading.js" */

/** @type {Python | undefined} */
let rules;
/** @type {Python[]} */
let solvers = [];

/** @param {Files} files */
function forRules(files) {
  if (!rules || rules.hasFailed) rules = new Python(files);
  return rules;
}

/**
 * A free worker. The last one to run this route is preferred, for its warm table.
 * @type {(files: Files, route?: string) => Python}
 */
function forSearch(files, route) {
  solvers = solvers.filter((solver) => !solver.hasFailed);
  const idle = solvers.filter((solver) => solver.isIdle);
  if (!idle.length) solvers.push((idle[0] = new Python(files)));
  return idle.find((solver) => solver.lastRoute === route) ?? idle[0];
}

const ready = loading((files) => forRules(files).started);
ready.then(forSearch); // so that the solver's first move need not wait for it

/**
 * Only a search has a signal, and aborting that stops it.
 * @type {(route: string, body: string, signal?: AbortSignal) => Promise<Response>}
 */
export async function send(route, body, signal) {
  const files = await ready;
  signal?.throwIfAborted();
  if (signal) return new Response(forSearch(files, route).answer(route, body, signal));
  const answer = await new Response(forRules(files).answer(route, body)).text();
  return new Response(answer, { status: "error" in JSON.parse(answer) ? 400 : 200 });
}
