// Setting up a position by hand. The server judges each change.

import * as server from "./server.js";

/** @import {Session} from "./session.js" */
/** @import {Host, Position} from "./types.js" */

export class SetUp {
  /** Null while the server is asked. @type {{position: Position} | {fault: string} | null} */
  result = null;
  #asked = "";

  /**
   * @param {Session} session
   * @param {Host} host
   */
  constructor({ game, node }, host) {
    this.host = host;
    this.game = game;
    this.name = node.position.game;
    this.options = node.position.options;
    this.editor = game.editor(host, node.position);
  }

  /** The position, if the board as it stands is a possible one. */
  get position() {
    return this.#asked === this.#question && this.result && "position" in this.result
      ? this.result.position
      : null;
  }

  get #question() {
    return JSON.stringify([this.options, this.editor.draft(), server.connection.isLost]);
  }

  async check() {
    const question = this.#question;
    if (question === this.#asked) return;
    this.#asked = question;
    this.result = null;
    const result = await server
      .setUp(this.name, this.options, this.editor.draft())
      .catch((/** @type {Error} */ error) => ({ fault: error.message }));
    if (question !== this.#asked) return;
    this.result = result;
    this.host.changed();
  }
}
