// Draws a session.

import { byId, update } from "./dom.js";
import { settleTabStops } from "./focus.js";
import { analysisPanel } from "./panels/analysis.js";
import { movesPanel, revealCurrentMove, stepper } from "./panels/moves.js";
import { playersPanel } from "./panels/players.js";
import { reviewPanel } from "./panels/review.js";
import { setUpPanel, setUpStatus } from "./panels/setup.js";
import { announcement, status } from "./panels/status.js";
import { Searches } from "./searches.js";
import { SetUp } from "./setup.js";

/** @import {Session} from "./session.js" */
/** @import {GameNode} from "./tree.js" */
/** @import {Host, Scene} from "./types.js" */

export class View {
  /** @type {SetUp | null} */
  setUp = null;
  #isDue = false;
  #isClosed = false;
  #focusOn = "";
  /** @type {GameNode | null} */
  #drawn = null;
  #listHeight = 0;

  /**
   * @param {Session} session
   * @param {(start: string) => void} begin Starts a game from a position that was set up.
   */
  constructor(session, begin) {
    this.session = session;
    this.begin = begin;
    this.searches = new Searches(session);
    /** @type {Host} */
    this.host = {
      play: (attempt) => session.play([attempt]),
      changed: () => session.changed(),
      focus: (selector) => (this.#focusOn = selector),
    };
    this.table = session.game.table(this.host);
    session.addEventListener("move", () => this.table.reset());
    session.addEventListener("change", () => this.#drawSoon());
  }

  /** The board that takes the keys. */
  get board() {
    return this.setUp?.editor ?? this.table;
  }

  toggleSetUp() {
    this.setUp = this.setUp ? null : new SetUp(this.session, this.host);
    this.session.dismiss();
  }

  close() {
    this.#isClosed = true;
    this.searches.stop();
  }

  #drawSoon() {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      if (!this.#isClosed) this.#draw();
    });
  }

  #draw() {
    const { session, setUp } = this;
    this.searches.follow(!setUp);
    document.body.dataset.game = session.node.position.game;
    document.body.dataset.mode = setUp ? "set-up" : "play";
    const scene = setUp ? this.#drawSetUp(setUp) : this.#drawGame();
    update(byId("board"), scene.board);
    update(byId("tray"), scene.tray);
    update(byId("notice"), session.notice);
    settleTabStops();
    const target = this.#focusOn && document.querySelector(this.#focusOn);
    this.#focusOn = "";
    if (target instanceof HTMLElement || target instanceof SVGElement) target.focus();
  }

  /** @returns {Scene} */
  #drawGame() {
    const { session, searches } = this;
    const { node, names, seats } = session;
    const { player } = node.position;
    const values = session.isAnalysing ? node.analysis?.values : null;
    const scene = this.table.draw({
      position: node.position,
      last: node.move,
      line: node.end.path.map(({ position }) => position),
      open: !node.position.over && !session.awaitsSolver,
      viewer: session.awaitsSolver && !seats[1 - player] ? 1 - player : player,
      values: values ? new Map(values.map((value) => [value.move, value])) : null,
      preview: session.preview,
      names,
    });
    update(byId("status"), status(session, scene.prompt));
    update(byId("stepper"), stepper(session));
    update(
      byId("panels"),
      playersPanel(session),
      analysisPanel(session, searches),
      movesPanel(session),
      reviewPanel(session, searches),
    );
    const listHeight = document.querySelector(".record")?.clientHeight ?? 0;
    if (node !== this.#drawn || listHeight !== this.#listHeight) revealCurrentMove();
    if (node !== this.#drawn) update(byId("announcer"), announcement(session, scene.prompt));
    [this.#drawn, this.#listHeight] = [node, listHeight];
    return scene;
  }

  /** @param {SetUp} setUp */
  #drawSetUp(setUp) {
    setUp.check();
    const scene = setUp.editor.draw(setUp.options);
    update(byId("status"), setUpStatus(scene.prompt));
    update(byId("stepper"));
    update(
      byId("panels"),
      setUpPanel(setUp, this.begin, () => this.toggleSetUp()),
    );
    return scene;
  }
}
