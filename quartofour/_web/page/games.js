// The only module that knows both games.

import { four } from "./four/game.js";
import { quarto } from "./quarto/game.js";

/** @type {Record<string, import("./types.js").Game<any, any, any>>} */
export const games = { quarto, four };
