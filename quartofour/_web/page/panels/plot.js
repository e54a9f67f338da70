// The value over a game, for the first player. Proofs are solid, and estimates hollow and dashed.

import { classes, svg } from "../dom.js";
import { faultOf } from "./judgement.js";

/** @import {Session} from "../session.js" */
/** @import {GameNode} from "../tree.js" */
/** @import {Tag} from "../types.js" */

const [WIDTH, HEIGHT, EDGE, SWING] = [320, 104, 10, 32];
const MIDDLE = HEIGHT / 2;

/** @type {(session: Session, node: GameNode, next?: GameNode) => {height: number | null, isProven: boolean}} */
function pointOf(session, node, next) {
  const following = next && session.judgementOf(next);
  const [outlook, mover] = following
    ? [following.before, node]
    : [session.judgementOf(node)?.after, node.parent];
  const value = outlook?.value ?? outlook?.estimate ?? null;
  const height = value === null ? null : mover?.position.player ? -value : value;
  return { height, isProven: typeof outlook?.value === "number" };
}

/** Moves played after the review get room on the axis, but no value. @type {(session: Session, reviewed: GameNode) => Tag} */
export function plot(session, reviewed) {
  const { path } = reviewed.end;
  const step = (WIDTH - 2 * EDGE) / (path.length - 1);
  const points = path.map((node, ply) => {
    const { height, isProven } = pointOf(session, node, path[ply + 1]);
    const y = MIDDLE - SWING * (height ?? 0);
    return { node, x: EDGE + step * ply, y, isProven, isKnown: height !== null };
  });
  const stretches = points.slice(1).flatMap((to, ply) => {
    const from = points[ply];
    if (!from.isKnown || !to.isKnown) return [];
    const d = `M${from.x} ${from.y}L${to.x} ${to.y}`;
    const kind = from.isProven && to.isProven ? "proven" : "estimate";
    return [
      svg("path", { class: `area ${kind}`, d: `${d}V${MIDDLE}H${from.x}z` }),
      svg("path", { class: `curve ${kind}`, d }),
    ];
  });
  const dots = points.map(({ node, x, y, isProven, isKnown }) => {
    const isMistake = faultOf(session.judgementOf(node))?.isProven;
    const kind = classes({ dot: true, proven: isProven, unknown: !isKnown, mistake: isMistake });
    return svg(
      "g",
      {
        class: classes({ ply: true, current: node === session.node }),
        onclick: () => session.go(node),
      },
      svg("rect", { x: x - step / 2, width: step, height: HEIGHT }),
      svg("path", { class: "cursor", d: `M${x} 16V${HEIGHT - 16}` }),
      isMistake
        ? svg("path", { class: kind, d: `M${x} ${y - 6}l6 6-6 6-6-6z` })
        : svg("circle", { class: kind, cx: x, cy: y, r: isKnown ? 3 : 1.5 }),
    );
  });
  const [first, second] = session.reviewedNames;
  return svg(
    "svg",
    {
      class: "plot",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "The value over the game",
    },
    svg("path", { class: "axis", d: `M0 ${MIDDLE}H${WIDTH}` }),
    svg("text", { x: 6, y: 12 }, `▲ ${first}`),
    svg("text", { x: 6, y: HEIGHT - 5 }, `▼ ${second}`),
    svg("g", {}, stretches),
    dots,
  );
}
