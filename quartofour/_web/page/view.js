// Draws a session.

import { byId, html, update } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { Learn } from "./lessons/learn.js";
import { Puzzle } from "./lessons/puzzle.js";
import { Why } from "./lessons/why.js";
import { Listing } from "./listing.js";
import { markOverflow } from "./overflow.js";
import { analysisPanel } from "./panels/analysis.js";
import { lessonPanel, lessonStatus, lessonStepper } from "./panels/lesson.js";
import { movesPanel, revealCurrentMove, stepper } from "./panels/moves.js";
import { playersPanel } from "./panels/players.js";
import { reviewPanel, reviewRemark } from "./panels/review.js";
import { setUpPanel, setUpRemark } from "./panels/setup.js";
import { announcement, plainStatus, status } from "./panels/status.js";
import { wide } from "./screen.js";
import { Searches } from "./searches.js";
import { SetUp } from "./setup.js";

/** @import {Lesson} from "./lessons/lesson.js" */
/** @import {Session} from "./session.js" */
/** @import {GameNode} from "./tree.js" */
/** @import {Child, Host, Step} from "./types.js" */

/** @typedef {Partial<Record<typeof PARTS[number], Child | Child[]>>} Parts */
const PARTS = /** @type {const} */ ([
  "status",
  "notice",
  "board",
  "tray",
  "remark",
  "stepper",
  "panels",
]);

/** @type {(mode: string, parts: Parts) => void} */
function drawParts(mode, parts) {
  document.body.dataset.mode = mode;
  keepingFocus(() => PARTS.forEach((id) => update(byId(id), parts[id])));
  markOverflow();
}

/** Shown while the server is gone, since only it can read the game in the address. */
export const drawWaiting = () =>
  drawParts("waiting", {
    status: plainStatus("Waiting for the server", "This game appears as soon as it is back."),
  });

export class View {
  listing = new Listing();
  /** @type {SetUp | null} */
  #setUp = null;
  /** @type {Lesson | null} */
  #lesson = null;
  #closing = new AbortController();
  #isDue = false;
  #focusOn = "";
  /** @type {GameNode | null} */
  #drawn = null;
  #listHeight = 0;
  #wasRefuting = false;

  /**
   * @param {Session} session
   * @param {object} open Each opens another game.
   * @param {(start: Step) => void} open.begin From a position that was set up.
   * @param {(length: number, signal: AbortSignal) => Promise<void>} open.puzzle
   * @param {(() => void) | null} open.resume The one that was left for the puzzles, if any.
   */
  constructor(session, open) {
    this.session = session;
    this.open = open;
    this.searches = new Searches(session);
    /** @type {Host} */
    this.host = {
      play: (attempt) =>
        this.lesson ? this.lesson.play(attempt) : session.play([attempt], { isLive: true }),
      changed: () => session.changed(),
      focus: (selector) => (this.#focusOn = selector),
    };
    this.table = session.game.table(this.host);
    session.addEventListener("move", () => {
      this.table.reset();
      this.listing.reset();
    });
    session.addEventListener("change", () => this.#drawSoon());
    session.addEventListener("study", () => this.#beginLesson());
    this.#beginLesson();
    this.searches.resumeReview();
  }

  #beginLesson() {
    const { session } = this;
    const kind = session.lesson?.kind;
    this.#lesson?.close();
    if (kind === "puzzle") this.#lesson = new Puzzle(session, this.open.puzzle, this.open.resume);
    else this.#lesson = kind ? new (kind === "why" ? Why : Learn)(session) : null;
  }

  beginPuzzles() {
    const { signal } = this.#closing;
    this.open
      .puzzle(1, signal)
      .catch((error) => signal.aborted || this.session.fail("There is no puzzle", error));
  }

  /** The lesson on show. There is none while a position is being set up. */
  get lesson() {
    return this.session.draft ? null : this.#lesson;
  }

  /** The position on the board. */
  get node() {
    return (this.lesson ?? this.session).node;
  }

  get setUp() {
    const { session, host } = this;
    return (this.#setUp = session.draft && (this.#setUp ?? new SetUp(session, host)));
  }

  /** The board that takes the keys. */
  get board() {
    return this.setUp?.editor ?? this.table;
  }

  /** What undo and redo act on. */
  get #work() {
    return this.setUp ?? (this.lesson ? null : this.session);
  }

  get canUndo() {
    return this.board.isHalfMade || Boolean(this.#work?.canUndo);
  }

  get canRedo() {
    return Boolean(this.#work?.canRedo);
  }

  /** A move that is half made is a step of its own. */
  undo() {
    if (this.board.isHalfMade) this.board.reset();
    else (this.lesson ?? this.#work)?.undo();
    this.session.dismiss();
  }

  redo() {
    this.#work?.redo();
  }

  close() {
    this.#closing.abort();
    this.#lesson?.close();
    this.searches.stop();
  }

  #drawSoon() {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      if (!this.#closing.signal.aborted) this.#draw();
    });
  }

  #draw() {
    const { session, setUp, lesson } = this;
    const { notice } = session;
    const isNewNotice = notice && notice !== byId("notice").textContent;
    this.searches.follow(!setUp && !lesson);
    document.body.dataset.game = session.node.position.game;
    if (setUp) drawParts("set-up", { notice, ...this.#setUpParts(setUp) });
    else if (lesson) drawParts("lesson", { notice, ...this.#lessonParts(lesson) });
    else this.#drawGame();
    if (isNewNotice) byId("notice").scrollIntoView({ block: "nearest" });
    const target = this.#focusOn && document.querySelector(this.#focusOn);
    this.#focusOn = "";
    if (target instanceof HTMLElement || target instanceof SVGElement) target.focus();
    // On a board or a tray, the arrows would not step through a refutation.
    const isRefuting = Boolean(lesson?.refutation);
    if (isRefuting && !this.#wasRefuting && document.activeElement?.matches("[data-item]")) {
      byId("stage").focus({ preventScroll: true });
    }
    this.#wasRefuting = isRefuting;
  }

  #drawGame() {
    const { session, searches, listing } = this;
    const { node, names, seats, isAnalysing, awaitsSolver } = session;
    const { player } = node.position;
    if (!isAnalysing) listing.reset();
    const values = isAnalysing ? node.analysis?.values : null;
    const { board, tray, ...scene } = this.table.draw({
      position: node.position,
      last: node.move,
      start: node.path[0].position,
      open: !node.position.over && !awaitsSolver,
      viewer: awaitsSolver && !seats[1 - player] ? 1 - player : player,
      isStudied: isAnalysing,
      showsThreats: session.showsThreats,
      values: values ? new Map(values.map((value) => [value.move, value])) : null,
      preview: listing.preview(node),
      names,
    });
    const solverWaits = session.level && !awaitsSolver && !this.table.isHalfMade;
    const prompt = solverWaits ? "Let the solver move, or make the move for it." : scene.prompt;
    drawParts("play", {
      status: status(session, prompt),
      notice: session.notice,
      board,
      tray,
      remark:
        !wide.matches && session.reviewed && html("section", {}, reviewRemark(session, searches)),
      stepper: stepper(this),
      panels: [
        playersPanel(session),
        analysisPanel(this),
        movesPanel(session),
        reviewPanel(session, searches),
      ],
    });
    const listHeight = document.querySelector(".record")?.clientHeight ?? 0;
    if (node !== this.#drawn || listHeight !== this.#listHeight) revealCurrentMove();
    if (node !== this.#drawn) update(byId("announcer"), announcement(session, prompt));
    [this.#drawn, this.#listHeight] = [node, listHeight];
  }

  /** @type {(lesson: Lesson) => Parts} */
  #lessonParts(lesson) {
    lesson.follow();
    const { node, preview, refutation } = lesson;
    const { prompt, board, tray } = this.table.draw({
      position: node.position,
      last: node.move,
      start: node.path[0].position,
      open: lesson.isOpen,
      viewer: node.position.player,
      isStudied: true,
      showsThreats: Boolean(refutation),
      values: null,
      preview,
      names: this.session.names,
    });
    return {
      status: lessonStatus(lesson, prompt),
      board,
      tray,
      stepper: lessonStepper(lesson),
      [wide.matches ? "panels" : "remark"]: lessonPanel(lesson),
    };
  }

  /** @type {(setUp: SetUp) => Parts} */
  #setUpParts(setUp) {
    setUp.check();
    const { prompt, board, tray } = setUp.editor.draw(setUp.draft);
    const remark = setUpRemark(this, setUp);
    return {
      status: plainStatus("Set up a position", prompt),
      board,
      tray,
      remark: !wide.matches && html("section", { class: "set-up" }, remark),
      panels: setUpPanel(setUp, wide.matches ? remark : []),
    };
  }
}
