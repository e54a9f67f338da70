// What a lesson says and offers, and the buttons that step through its refutation.

import { iconButton } from "../controls.js";
import { classes, html } from "../dom.js";
import { wide } from "../screen.js";
import { playerMark } from "./status.js";

/** @import {Lesson} from "../lessons/lesson.js" */

/** @type {(lesson: Lesson, prompt: string) => import("../types.js").Tag[]} */
export function lessonStatus(lesson, prompt) {
  const { isBusy, node, refutation } = lesson;
  const { over, winner, player } = node.position;
  const shown = over ? winner : player;
  // The end of a refutation is no result of the game, nor of the puzzle.
  const end = winner === null ? "It would be a draw" : `${lesson.session.names[winner]} would win`;
  return [
    html(
      "div",
      { class: classes({ headline: true, thinking: isBusy }) },
      html("span", {}, shown !== null && playerMark(shown)),
      html("h2", {}, refutation && over ? end : lesson.title),
    ),
    html("p", { class: "prompt" }, refutation && !over ? progress(lesson) : prompt),
  ];
}

/** @param {Lesson} lesson */
function progress({ step, lastStep }) {
  if (step === lastStep) return "The line is cut short here.";
  return step ? `Move ${step} of ${lastStep} in the best play.` : "Step on to see what follows.";
}

/** @param {Lesson} lesson */
const isLost = ({ refutation, node }) =>
  refutation && node.position.winner === 1 - refutation.mover;

/** @param {Lesson} lesson */
export const lessonPanel = (lesson) =>
  html(
    "section",
    {
      class: classes({
        lesson: true,
        panel: wide.matches,
        refuting: lesson.refutation,
        lost: isLost(lesson),
      }),
      "aria-label": "Lesson",
      "data-key": "lesson",
    },
    html("div", { class: "words", role: "status" }, lesson.words()),
    html("div", { class: "row offers" }, lesson.actions()),
  );

/** @param {Lesson} lesson */
export function lessonStepper(lesson) {
  const { step, lastStep, refutation } = lesson;
  const [back, on] = [step <= 0, step >= lastStep].map((off) => ({ off, "data-repeats": true }));
  if (!refutation) return [];
  return [
    iconButton("start", "To the start", () => lesson.go(0), back),
    iconButton("back", "One move back", () => lesson.go(step - 1), back),
    iconButton("forward", "One move on", () => lesson.go(step + 1), on),
    iconButton("end", "To the end", () => lesson.go(lastStep), on),
  ];
}
