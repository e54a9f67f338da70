// What the page asks of Python. It notices when the answers stop coming.

import * as server from "./server.js";

/** @import {Line, Reading} from "./types.js" */

const PATIENCE_MS = 4000; // a search sends news several times a second
const LESSON_PATIENCE_MS = 30_000; // but a lesson sends none

/** Sends "change" when the answers stop, and when they come again. */
export const silence = Object.assign(new EventTarget(), { isLong: false });

/** The patience of each request that awaits its answer. @type {number[]} */
const waiting = [];
let [timer, hasAnswered] = [0, false];

/** @param {boolean} isLong */
function announce(isLong) {
  if (isLong === silence.isLong) return;
  silence.isLong = isLong;
  silence.dispatchEvent(new Event("change"));
}

/** Until the first answer, Python may still be loading. */
function listen() {
  if (timer || !waiting.length || !hasAnswered) return;
  timer = setTimeout(announce, Math.min(...waiting), true);
}

function hear() {
  clearTimeout(timer);
  [timer, hasAnswered] = [0, true];
  announce(false);
  listen();
}

/**
 * The same request, whose answer and news count as signs of life.
 * @type {<F extends (...parts: any[]) => Promise<any>>(request: F, patience?: number) => F}
 */
const watched = (request, patience = PATIENCE_MS) =>
  /** @type {any} */ (
    async (/** @type {any[]} */ ...parts) => {
      /** @type {(onNews: Function) => (news: unknown) => void} */
      const heard = (onNews) => (news) => {
        hear();
        onNews(news);
      };
      waiting.push(patience);
      listen();
      try {
        return await request(...parts.map((p) => (typeof p === "function" ? heard(p) : p)));
      } finally {
        waiting.splice(waiting.indexOf(patience), 1);
        const isGivenUp = parts.some((part) => part instanceof AbortSignal && part.aborted);
        if (!waiting.length || !isGivenUp) hear();
      }
    }
  );

export const start = watched(server.start);
export const play = watched(server.play);
/** @type {(text: string, shown?: Line) => Promise<Reading>} */
export const read = watched(server.read);
export const decode = watched(server.decode);
export const setUp = watched(server.setUp);
export const analyse = watched(server.analyse);
export const reply = watched(server.reply);
export const review = watched(server.review);
export const explain = watched(server.explain, LESSON_PATIENCE_MS);
export const hint = watched(server.hint, LESSON_PATIENCE_MS);
export const puzzle = watched(server.puzzle, LESSON_PATIENCE_MS);
