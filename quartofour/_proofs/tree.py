"""The top of a proof: what is known, and which questions to ask next.

A node's question is whether its mover can reach a target value. It can if, after some move, the
opponent cannot reach 1 - target. Proof and disproof numbers choose the next question, as in
proof-number search. They are estimates in nodes, and only steer.

Only open positions have nodes. Once one is settled, its subtree is forgotten, and a few bytes keep
each row that an export needs.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from functools import cache
from math import inf
from typing import NamedTuple

from .._kernels.search import NO_ACTION
from .._model.solution import Bounds, bounds_by_rules
from .._model.state import AnyState
from ..errors import ProofError
from .files import ProofRow
from .jobs import Finding

PATIENCE = 3.0  # a move is given up when it looks this many times as costly as another


class Fact(NamedTuple):
    """A row of the proof, without its position."""

    lowest: int
    highest: int
    action: int  # it reaches `lowest`
    is_leaf: bool


shared_fact = cache(Fact)  # millions of positions have only a few thousand different facts


class Node:
    __slots__ = (
        *("state", "lowest", "highest", "action", "children", "parents"),
        *("proof_number", "disproof_number"),
    )

    def __init__(self, state: AnyState, bounds: Bounds, action: int = NO_ACTION) -> None:
        self.state, (self.lowest, self.highest) = state, bounds
        self.action = action  # of a leaf: it reaches `lowest`
        self.children: list[Node] | None = None  # the most promising first
        self.parents: list[Node] = []
        self.proof_number = self.disproof_number = 0.0

    @property
    def size(self) -> float:
        """The nodes that the likelier answer is expected to take."""
        return min(self.proof_number, self.disproof_number)

    @property
    def looks_won(self) -> bool:
        return self.proof_number <= self.disproof_number

    @property
    def is_settled(self) -> bool:
        return self.lowest == self.highest

    def check(self, lowest: int, highest: int) -> None:
        """True bounds always overlap, so this fails only after a false leaf or damage."""
        if lowest > self.highest or highest < self.lowest or lowest > highest:
            raise ProofError(f"the claims about {self.state.notation()} contradict each other")

    def is_open(self, target: int) -> bool:
        return self.lowest < target <= self.highest

    def sum_up(self) -> None:
        """Take bounds and numbers from the children."""
        assert self.children
        lowest = -min([child.highest for child in self.children])
        highest = -min([child.lowest for child in self.children])
        self.check(lowest, highest)
        self.lowest, self.highest = lowest, highest
        if unsettled := [child for child in self.children if child.lowest < child.highest]:
            first, best = unsettled[0], min(unsettled, key=lambda child: child.disproof_number)
            self.proof_number = best.disproof_number
            self.disproof_number = sum([child.proof_number for child in unsettled])
            if not self.looks_won:  # every move must be refuted
                self.children.sort(key=turn_to_be_refuted)
                return
            if first.disproof_number > PATIENCE * best.disproof_number:
                first = best
            self.children.sort(key=lambda child: -1 if child is first else child.disproof_number)
            self.proof_number = first.disproof_number

    def open_groups(
        self, target: int, taken: Container[Node], size: float, *, guessing: bool
    ) -> Iterator[tuple[list[Node], int]]:
        """The leaves that this question waits for, the most urgent first, with their target.

        Where every move must be refuted, siblings come in groups up to the given size. Where one
        move should succeed, the others are only worth a worker that would be idle.
        """
        group: list[Node] = []
        room, looks_won = size, self.looks_won
        for child in self.children or ():
            if not child.is_open(1 - target):
                continue
            if group and (child.children or child.size > room or looks_won):
                yield group, 1 - target
                group, room = [], size
            if child.children:
                yield from child.open_groups(1 - target, taken, size, guessing=guessing)
            elif child not in taken:
                group.append(child)
                room -= child.size
            if looks_won and not guessing:
                break
        if group:
            yield group, 1 - target

    def best_action(self) -> int:
        if self.children is None:
            return self.action
        return self.state._action_to(min(self.children, key=merit).state)


def turn_to_be_refuted(child: Node) -> tuple[int, float]:
    """Begun moves come first, by the work that is left. The others follow, the strongest first."""
    return (0, child.proof_number) if child.children else (1, child.disproof_number)


def merit(child: Node | Fact) -> Bounds:
    """Lower is better for the player who moves there."""
    return child.highest, child.lowest


class Tree:
    def __init__(self, state: AnyState) -> None:
        self.root = Node(state.canonical(), bounds_by_rules(state))
        self.root.proof_number = self.root.disproof_number = state._nodes_to_prove() or 0
        self._nodes = {self.root.state._packed: self.root}
        self._settled: dict[bytes, Fact] = {}
        self._changed: dict[Node, None] = {}  # ordered, so that every run prefers the same moves
        # What a checkpoint has yet to hear of: findings that followed from others, and the
        # positions whose splits it need not keep once it has those.
        self.derived: dict[tuple[AnyState, int, int], Finding] = {}  # by position and bounds
        self.unsplit: list[AnyState] = []

    def fact_of(self, canonical: AnyState) -> Fact:
        """A node's action is left out, since that takes time to find."""
        if node := self._nodes.get(canonical._packed):
            return Fact(node.lowest, node.highest, NO_ACTION, node.children is None)
        fact = self._settled.get(canonical._packed)
        return fact or Fact(*bounds_by_rules(canonical), NO_ACTION, True)

    def is_split(self, canonical: AnyState) -> bool:
        node = self._nodes.get(canonical._packed)
        return node is not None and node.children is not None

    def is_news(self, finding: Finding) -> bool:
        lowest, highest, _, _ = self.fact_of(finding.state)
        narrows = finding.lowest > lowest or finding.highest < highest
        return lowest < highest and (narrows or finding.leads is not None)

    def check_root(self) -> None:
        """A root that is not split may still contradict what is known about its moves."""
        if children := [self.fact_of(child) for child in self.root.state._distinct_children()]:
            self.root.check(-min(c.highest for c in children), -min(c.lowest for c in children))

    def learn(self, finding: Finding) -> None:
        """The ancestors hear of it at the next `update`."""
        node = self._node_of(finding.state)
        if node.children and finding.leads is None:
            self.update()  # it may follow from the children, and then its subtree is its proof
        node.check(finding.lowest, finding.highest)
        if node.is_settled:
            return
        if finding.is_split:
            self._split(node, finding)
        elif node.children is None or finding.lowest == finding.highest:
            self._narrow(node, finding)
        self._changed[node] = None

    def relearn(self, finding: Finding) -> None:
        """Learn a finding from a checkpoint, which therefore need not hear of it again."""
        self.learn(finding)
        self.derived.pop(finding[:3], None)

    def update(self) -> None:
        """Carry what was learnt up to the root, and forget the subtrees that it has settled."""
        while self._changed:
            nodes, self._changed = self._changed, {}
            for node in nodes:
                if node.children:
                    node.sum_up()
                if node.children and node.is_settled and node is not self.root:
                    action = node.best_action() if node.lowest > -1 else NO_ACTION
                    finding = Finding(node.state, node.lowest, node.lowest, action, [])
                    self.derived[finding[:3]] = finding
                    self._narrow(node, finding)
                self._changed |= dict.fromkeys(node.parents)

    def open_groups(self, taken: Container[Node], size: float) -> Iterator[tuple[list[Node], int]]:
        """Leaves for one job at a time. The caller adds each group to `taken`."""
        root = self.root
        if root.children is None and root not in taken:
            yield [root], root.highest
        for guessing in (False, True):
            yield from root.open_groups(root.highest, taken, size, guessing=guessing)

    def waits_for(self) -> Callable[[Node, int], bool]:
        """A test of whether the root still waits for a question. It holds until the next change."""

        @cache
        def is_needed(node: Node, target: int) -> bool:
            if node is self.root:
                return node.is_open(target) and target == node.highest
            return node.is_open(target) and any(is_needed(up, 1 - target) for up in node.parents)

        return is_needed

    def open_splits(self) -> Iterator[Node]:
        return (node for node in self._nodes.values() if node.children)

    def rows(self) -> Iterator[ProofRow]:
        """The root's row, and after each inner row those that it rests on.

        Below the root, a win rests on one move.
        """
        due, seen = [self.root.state], set()
        while due:
            state = due.pop()
            if state._packed in seen:
                continue
            seen.add(state._packed)
            lowest, highest, action, is_leaf = self.fact_of(state)
            is_root = state is self.root.state
            if is_root or not is_leaf or (highest - lowest < 2 and not state.is_over):
                yield ProofRow(state, lowest, highest, is_leaf)
            if not is_leaf and lowest == 1 and not is_root:
                due.append(state._after(action).canonical())
            elif not is_leaf:
                children = sorted(state._distinct_children(), key=lambda c: merit(self.fact_of(c)))
                due += reversed(children)

    def _node_of(self, canonical: AnyState) -> Node:
        """A settled position gets a node that the tree does not keep."""
        if node := self._nodes.get(canonical._packed):
            return node
        if fact := self._settled.get(canonical._packed):
            return Node(canonical, (fact.lowest, fact.highest))
        node = Node(canonical, bounds_by_rules(canonical))
        if not node.is_settled:
            self._nodes[canonical._packed] = node
        return node

    def _narrow(self, node: Node, finding: Finding) -> None:
        """The node's bounds now rest on this finding, and not on nodes below it."""
        if finding.lowest > node.lowest or finding.leads is not None:
            node.lowest, node.action = finding.lowest, finding.action
        node.highest = min(node.highest, finding.highest)
        self._drop_children(node)
        if node.is_settled and node is not self.root:
            fact = shared_fact(node.lowest, node.highest, node.action, finding.leads is None)
            self._settled[node.state._packed] = fact
            self._nodes.pop(node.state._packed, None)

    def _drop_children(self, node: Node) -> None:
        """An open position that proves nothing goes too, unless another node waits for it."""
        if node.children is not None:
            self.unsplit.append(node.state)
        children, node.children = node.children or (), None
        for child in children:
            child.parents.remove(node)
            if not child.parents and child.highest - child.lowest == 2:
                self._nodes.pop(child.state._packed, None)
                self._drop_children(child)

    def _split(self, node: Node, finding: Finding) -> None:
        state, leads = node.state, finding.leads or ()
        if node.children is None:
            node.children = [self._node_of(child) for child in state._distinct_children()]
            for child in node.children:
                child.parents.append(node)
                if -node.highest > child.lowest and child.children is None:
                    # The search that bounded the node showed this.
                    self._derive(Finding(child.state, lowest=-node.highest))
                if not child.disproof_number:  # the search gives a plain blunder no lead
                    size = 0 if leads else child.state._nodes_to_prove() or 0
                    child.proof_number, child.disproof_number = (1, inf) if leads else (size, size)
        guess = None if finding.action == NO_ACTION else state._after(finding.action).canonical()
        node.children.sort(key=lambda child: (child.children is None, child.state != guess))
        for action, is_won, proof_number, disproof_number in leads:
            child = self._node_of(state._after(action).canonical())
            if is_won is not None:
                value = 1 if is_won else -1
                self._derive(Finding(child.state, value, value))
            elif child.children is None:
                child.proof_number, child.disproof_number = proof_number, disproof_number

    def _derive(self, finding: Finding) -> None:
        if self.is_news(finding):
            self.derived[finding[:3]] = finding
        self.learn(finding)
