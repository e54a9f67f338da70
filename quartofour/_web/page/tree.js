// The game and its side lines. What a search finds is kept on the node that it was asked about,
// so a late answer cannot land on another position.

/** @import {Analysis, Ending, Judgement, Line, Proof, Step} from "./types.js" */

export class GameNode {
  /** The first goes on with this line, and the others start side lines. @type {GameNode[]} */
  children = [];
  /** @type {Analysis | null} */
  analysis = null;
  /** The limit of the longest analysis that has finished here. */
  analysedSeconds = 0;
  /** The review of the move that led here. @type {Judgement | null} */
  judgement = null;
  /** What the solver had proven of that move, if it made it. @type {Proof | null} */
  proof = null;
  /** How the game ended here, off the board. Every move from here starts a side line. @type {Ending | null} */
  ending = null;

  /**
   * @param {Step} step
   * @param {GameNode | null} parent
   */
  constructor({ move, position, record }, parent = null) {
    this.move = move;
    this.position = position;
    this.record = record;
    this.parent = parent;
  }

  /**
   * The node that these steps lead to. A move that was not played before gets a new node.
   * @param {Step[]} steps
   * @returns {GameNode}
   */
  after([step, ...rest]) {
    if (!step) return this;
    let child = this.children.find(({ move }) => move?.text === step.move?.text);
    if (!child) this.children.push((child = new GameNode(step, this)));
    return child.after(rest);
  }

  /** From the start to here. @returns {GameNode[]} */
  get path() {
    return [...(this.parent?.path ?? []), this];
  }

  get ply() {
    return this.path.length - 1;
  }

  /** @returns {GameNode | undefined} */
  get next() {
    return this.ending ? undefined : this.children[0];
  }

  /** Where this line ends. @returns {GameNode} */
  get end() {
    return this.next?.end ?? this;
  }

  /** @returns {Line} */
  get line() {
    const [root, ...rest] = this.path;
    return { start: root.position.notation, moves: rest.map((node) => node.move?.text ?? "") };
  }

  /** The first node of the innermost side line that this one is on. */
  get sideLine() {
    return this.path.findLast((node) => node.parent && node.parent.next !== node);
  }

  get endsMainLine() {
    return !this.next && !this.sideLine;
  }

  /** This node and all after it, in the order in which an address writes them. @returns {GameNode[]} */
  get written() {
    /** @type {(node: GameNode) => GameNode[]} */
    const after = ({ children: [main, ...sides] }) =>
      main ? [main, ...sides.flatMap((side) => side.written), ...after(main)] : [];
    return [this, ...after(this)];
  }

  /** A line that goes on after a recorded end takes that end's place. */
  makeMainLine() {
    for (const node of this.path) {
      const { parent } = node;
      if (!parent) continue;
      parent.children = [node, ...parent.children.filter((other) => other !== node)];
      parent.ending = null;
    }
  }

  /** Returns a function that puts it back. */
  remove() {
    const siblings = this.parent?.children ?? [];
    const index = siblings.indexOf(this);
    siblings.splice(index, 1);
    return () => siblings.splice(index, 0, this);
  }
}
