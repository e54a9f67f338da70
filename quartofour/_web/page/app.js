// Opens games, and keeps the address up to date.

import { PERSON, addressOf, placeOf } from "./address.js";

import * as server from "./server.js";
import { Session } from "./session.js";
import { View } from "./view.js";

/** @import {Line} from "./types.js" */

const FIRST_GAME = "#start=quarto&players=person,3";
const RETRY_MS = 1000;

/** Sends "open" when it shows another game. */
export class App extends EventTarget {
  /** Null until the first game has arrived. @type {View | null} */
  view = null;
  #openings = 0;
  #written = "";
  #timer = 0;

  /** Shows the game in the address, as after a reload or a link. */
  async restore() {
    clearTimeout(this.#timer);
    const address = location.hash || FIRST_GAME;
    try {
      await this.#show(address, false);
    } catch (error) {
      if (error instanceof server.ServerGone) {
        server.connection.addEventListener("change", () => this.restore(), { once: true });
        return;
      }
      if (!this.view) await this.#show(FIRST_GAME, false);
      this.view?.session.fail("The address holds no game", error);
    }
  }

  /**
   * Starts another game. The browser's Back returns to the one before.
   * @param {Line} line
   */
  open({ start, moves }, seats = [PERSON, PERSON], isAnalysing = false) {
    const parts = new URLSearchParams({ start, moves: moves.join(" "), players: seats.join() });
    return this.openAddress(`#${parts}${isAnalysing ? "&analysis=on" : ""}`);
  }

  /** @param {string} address */
  openAddress(address) {
    return this.#show(address, true);
  }

  /** @type {(address: string, isNew: boolean) => Promise<void>} */
  async #show(address, isNew) {
    const opening = ++this.#openings;
    document.body.ariaBusy = "true";
    const { fault, ...place } = await placeOf(address).finally(
      () => (document.body.ariaBusy = null),
    );
    if (opening !== this.#openings) return;
    if (isNew) this.#writeAddress();
    clearTimeout(this.#timer);
    // A faulty address stays as it is until the game changes, so that it can be mended.
    this.#written = addressOf(place);
    if (isNew) history.pushState(null, "", this.#written);

    const session = new Session(place);
    this.view?.close();
    const view = new View(session, (start) => {
      const opened = this.open({ start, moves: [] }, undefined, session.isAnalysing);
      opened.catch((error) => session.fail("The position cannot be opened", error));
    });
    this.view = view;
    session.addEventListener("change", () => this.view === view && this.#writeAddress());
    if (fault) session.fail("The game in the address is cut short", fault);

    this.dispatchEvent(new Event("open"));
    session.changed();
  }

  #writeAddress() {
    const address = this.view && addressOf(this.view.session);
    if (!address || address === this.#written) return;
    clearTimeout(this.#timer);
    try {
      history.replaceState(null, "", address);
      this.#written = address;
    } catch {
      // Some browsers refuse a page that changes its address too often.
      this.#timer = setTimeout(() => this.#writeAddress(), RETRY_MS);
    }
  }
}
