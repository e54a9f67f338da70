// The players' names, and small parts of sentences.

/** @import {Reason} from "./types.js" */

const SIDES = ["First player", "Second player"];

/**
 * @param {number[]} seats For each player, the solver's level, or 0 for a person.
 * @param {string[]} people Their own names, or "".
 */
export function namesOf(seats, people) {
  const isAgainstSolver = seats.filter(Boolean).length === 1;
  if (isAgainstSolver) return seats.map((level) => (level ? "The solver" : "You"));
  return seats.map((level, player) => (!level && people[player]) || SIDES[player]);
}

/** The players as a record names them. @type {(people: string[]) => string[]} */
export const recordedNames = (people) => people.map((name, player) => name || SIDES[player]);

/** @type {(player: number) => string} */
export const sideName = (player) => SIDES[player];

/** As in "You win" and "The solver wins". @type {(name: string, you: string, other: string) => string} */
export const does = (name, you, other) => `${name} ${name === "You" ? you : other}`;

/** @type {(name: string) => string} */
export const whose = (name) => (name === "You" ? "Your" : `${name}’s`);

/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(opening: string, message: string) => string} */
export const sentence = (opening, message) => `${opening}: ${message}.`;

/** A name within a sentence. @param {string} name */
const within = (name) =>
  SIDES.includes(name)
    ? `the ${name.toLowerCase()}`
    : name.replace(/^(You|The solver)$/, (own) => own.toLowerCase());

/** A reason as text, with the players' names. @type {(reason: Reason, mover: string, other: string) => string} */
export const spokenOf = (reason, mover, other) =>
  reason
    .map((part) => {
      if (typeof part === "string") return part;
      const name = part.isMover ? mover : other;
      return `${within(name)} ${name === "You" ? part.verb : part.third}`;
    })
    .join("");
