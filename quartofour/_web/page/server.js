// Asks the server, and notices when it is gone.

import { send } from "./transport.js";

/** @import {Analysis, Attempt, Explanation, Judgement, Line, Move, Step} from "./types.js" */

export const MOST_BYTES = 256 * 1024;
const RETRY_MS = 1000;
const BUSY = 429;
const LESSON_SECONDS = 3;

export class ServerGone extends Error {}

/** Sends "change" when the server goes or comes back. */
export const connection = Object.assign(new EventTarget(), { isLost: false });

/** @type {(ms: number) => Promise<void>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function awaitReturn() {
  connection.isLost = true;
  connection.dispatchEvent(new Event("change"));
  do await pause(RETRY_MS);
  while (!(await fetch("/", { method: "HEAD" }).catch(() => null))?.ok);
  connection.isLost = false;
  connection.dispatchEvent(new Event("change"));
}

/** @type {(signal?: AbortSignal) => never} */
function lose(signal) {
  signal?.throwIfAborted();
  if (!connection.isLost) awaitReturn();
  throw new ServerGone("the server is gone");
}

/** @type {(route: string, request: object, signal?: AbortSignal) => Promise<Response>} */
async function post(route, request, signal) {
  const response = await send(route, JSON.stringify(request), signal).catch(() => lose(signal));
  if (response.status === BUSY) return pause(RETRY_MS).then(() => post(route, request, signal));
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** @type {(route: string, request: object) => Promise<any>} */
const ask = async (route, request) => (await post(route, request)).json().catch(() => lose());

/**
 * Passes on a search's news, and returns its result. Aborting it stops the search.
 * @type {(route: string, request: object, signal: AbortSignal, onNews?: (news: any) => void) => Promise<any>}
 */
async function search(route, request, signal, onNews) {
  const body = (await post(route, request, signal)).body ?? lose(signal);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const chunk = await reader.read().catch(() => lose(signal));
    signal.throwIfAborted();
    const lines = (rest + (chunk.value ?? lose(signal))).split("\n");
    rest = lines.pop() ?? "";
    for (const news of lines.map((line) => JSON.parse(line))) {
      if (news.error) throw new Error(news.error);
      if (news.done) return news;
      onNews?.(news);
    }
  }
}

/** @type {(start: string) => Promise<Step>} */
export const start = (start) => ask("start", { start, moves: [] });

/** @type {(line: Line, attempts: Attempt[]) => Promise<{steps: Step[], refusal: string | null}>} */
export const play = (line, attempts) => ask("play", { ...line, attempts });

/** The text of a file, in any encoding that the library reads. @param {ArrayBuffer} file */
export async function decode(file) {
  const bytes = btoa(
    Array.from(new Uint8Array(file), (byte) => String.fromCharCode(byte)).join(""),
  );
  return /** @type {string} */ ((await ask("decode", { bytes })).text);
}

/** Moves without a start go on from `shown`. @type {(text: string, shown?: Line) => Promise<Line>} */
export const read = (text, shown) => ask("read", { text, shown });

/** @type {(game: string, options: object, draft?: object) => Promise<Step>} */
export const setUp = (game, options, draft) => ask("set-up", { game, options, draft });

/** @type {(line: Line, seconds: number, signal: AbortSignal, onNews: (news: Analysis) => void) => Promise<Analysis>} */
export const analyse = (line, seconds, signal, onNews) =>
  search("analyse", { ...line, seconds }, signal, onNews);

/** @type {(line: Line, level: number, signal: AbortSignal) => Promise<Step>} */
export const reply = (line, level, signal) => search("reply", { ...line, level }, signal);

/** @type {(line: Line, seconds: number, signal: AbortSignal, onNews: (news: {ply: number}) => void) => Promise<{moves: Judgement[]}>} */
export const review = (line, seconds, signal, onNews) =>
  search("review", { ...line, seconds }, signal, onNews);

/** Of the line's last move. @type {(line: Line, signal: AbortSignal) => Promise<Explanation>} */
export const explain = (line, signal) =>
  search("explain", { ...line, seconds: LESSON_SECONDS }, signal);

/** @type {(line: Line, signal: AbortSignal) => Promise<Move | null>} */
export const hint = async (line, signal) =>
  (await search("hint", { ...line, seconds: LESSON_SECONDS }, signal)).move;

/** @type {(start: string, length: number, signal: AbortSignal) => Promise<{start: string, length: number}>} */
export const puzzle = (start, length, signal) =>
  search("puzzle", { start, moves: [], length, seconds: LESSON_SECONDS }, signal);
