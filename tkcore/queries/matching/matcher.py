"""Run a plan over one block of sentences, with NumPy doing each step for many partial matches at once.

A table holds partial matches: an array of nodes for each variable, with a row for each match. A `Find`
first narrows its candidates by all that depends on them alone, from the bottom of the query upwards, so
most queries never need a table. Otherwise tables grow in pieces of bounded size, depth first.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from tkcore.queries.index.base import Bools, Ints
from tkcore.queries.matching.labels import LabelTester
from tkcore.queries.matching.plan import UNMATCHED, AtMostOnce, Either, Exists, Find, Has, Related, Step

Table = dict[str, Ints]

PIECE_CELLS = 1 << 17
# One binary search costs about as much as so many entries of a table that needs none.
_NODES_FOR_A_SEARCH = 40
_ROW = "the row"


def _height(table: Table) -> int:
    return len(next(iter(table.values())))


def _rows(table: Table, rows: Ints) -> Table:
    return {variable: nodes.take(rows) for variable, nodes in table.items()}


def _numbered(table: Table, step: Step) -> Table:
    return {variable: table[variable] for variable in step.needs} | {_ROW: np.arange(_height(table))}


class BlockMatcher:
    def __init__(self, labels: LabelTester, block: range) -> None:
        self._labels = labels
        self._index = labels.index
        self._budget = labels.budget
        self._block = block
        self._candidates_of: dict[Find, Ints] = {}
        self._before: dict[Find, Ints] = {}

    def matches(self, top: Find) -> Iterator[Table]:
        """Tables that are not empty. A match may come more than once."""
        return self._run(top.shared_steps, {top.variable: self._candidates(top)})

    def _run(self, steps: Sequence[Step], start: Table) -> Iterator[Table]:
        # A stack rather than recursion, since a request may have very many steps.
        stack = [(0, iter([start]))]
        while stack:
            done, tables = stack[-1]
            table = next(tables, None)
            if table is None:
                stack.pop()
                continue
            while _height(table) and done < len(steps) and not steps[done].names:
                table = _rows(table, np.flatnonzero(self._passes(steps[done], table)))
                done += 1
            if not _height(table):
                continue
            if done == len(steps):
                yield table
            else:
                stack.append((done + 1, self._extend(steps[done], table)))

    def _extend(self, step: Step, table: Table) -> Iterator[Table]:
        self._budget.check()
        if isinstance(step, Either):
            unmatched = dict.fromkeys(step.names, np.full(_height(table), UNMATCHED, np.int32))
            for branch in step.branches:
                yield from self._run(branch, table | unmatched)
            return
        if isinstance(step, AtMostOnce):
            yield table | self._first_ways(step, table)
            return
        assert isinstance(step, Find)
        origins = table[step.origin]
        first, last = self._window(step, origins)
        for rows, nodes in self._pairs(step, origins, first, last, len(table) + 1):
            yield from self._run(step.shared_steps, _rows(table, rows) | {step.variable: nodes})

    def _first_ways(self, step: AtMostOnce, table: Table) -> Table:
        columns = [_ROW, *step.keys]
        best = np.empty((len(columns), 0), np.int32)
        for ways in self._run(step.steps, _numbered(table, step)):
            best = np.concatenate([best, [ways[column] for column in columns]], axis=1, dtype=np.int32)
            # Without a sign, UNMATCHED comes last.
            keys = best.astype(np.uint32)
            keys[1] = ~keys[1] if step.backwards else keys[1]
            order = np.lexsort(keys[::-1])
            best = best[:, order[np.unique(best[0, order], return_index=True)[1]]]
        chosen = np.full((len(step.keys), _height(table)), UNMATCHED, np.int32)
        chosen[:, best[0]] = best[1:]
        return dict(zip(step.keys, chosen, strict=True))

    def _passes(self, step: Step, table: Table) -> Bools:
        """For each row, whether a step that names nothing can be passed."""
        self._budget.check()
        if isinstance(step, Has):
            return self._labels.passes(step.test, table[step.variable])
        if isinstance(step, Related):
            return self._are_related(step, table[step.first], table[step.second])
        if isinstance(step, Find) and not step.shared_steps:
            return self._has_candidate(step, table[step.origin])
        passed = np.zeros(_height(table), bool)
        numbered = _numbered(table, step)
        survivors = (
            self._run(step.steps, numbered) if isinstance(step, Exists) else self._extend(step, numbered)
        )
        for survivor in survivors:
            passed[survivor[_ROW]] = True
        return ~passed if isinstance(step, Exists) and step.negated else passed

    def _are_related(self, step: Related, first: Ints, second: Ints) -> Bools:
        low, high = step.relation.window(self._index, first)
        related = (second != UNMATCHED) & (low <= second) & (second < high)
        if step.relation.test is not None:
            related[related] = step.relation.test(self._index, first[related], second[related])
        return related

    def _candidates(self, find: Find) -> Ints:
        """The nodes that could be the variable's, in order."""
        if find not in self._candidates_of:
            nodes, steps = self._first_candidates(find.own_steps)
            for step in steps:
                if len(nodes):
                    nodes = nodes[self._passes(step, {find.variable: nodes})]
            for step in find.shared_steps:
                if len(nodes) and isinstance(step, Find) and step.origin == find.variable:
                    nodes = nodes[self._has_candidate(step, nodes)]
            self._candidates_of[find] = nodes
        return self._candidates_of[find]

    def _first_candidates(self, steps: Sequence[Step]) -> tuple[Ints, Sequence[Step]]:
        """With the steps that are left. A label is tested on a whole block without listing its nodes."""
        if steps and isinstance(first := steps[0], Has):
            self._budget.check()
            return self._labels.passing_in(first.test, self._block), steps[1:]
        return np.arange(self._block.start, self._block.stop, dtype=np.int32), steps

    def _window(self, find: Find, origins: Ints) -> tuple[Ints, Ints]:
        """For each origin, the stretch of the candidates that it may be related to."""
        low, high = find.relation.window(self._index, origins)
        first, last = (self._count_before(find, nodes) for nodes in (low, high))
        return first, np.maximum(first, last)

    def _count_before(self, find: Find, nodes: Ints) -> Ints:
        """How many candidates come before each node. For many nodes, a table of the block is quicker."""
        candidates, block = self._candidates(find), self._block
        if len(nodes) * _NODES_FOR_A_SEARCH < len(block):
            return np.searchsorted(candidates, nodes.astype(np.int32))
        if find not in self._before:
            edges = np.concatenate([[block.start - 1], candidates, [block.stop]])
            self._before[find] = np.repeat(np.arange(len(edges) - 1, dtype=np.int32), np.diff(edges))
        return self._before[find].take(nodes - block.start, mode="clip").astype(np.intp)

    def _has_candidate(self, find: Find, origins: Ints) -> Bools:
        if find.relation.origins is not None:
            above = find.relation.origins(self._index).take(self._candidates(find))
            has_one = np.zeros(len(self._block) + 2, bool)
            has_one[np.maximum(above - (self._block.start - 1), 0, dtype=np.intp)] = True
            has_one[0] = False
            return has_one.take(origins - (self._block.start - 1), mode="clip")
        first, last = self._window(find, origins)
        if find.relation.test is None:
            return first < last
        found = np.zeros(len(origins), bool)
        waiting = np.flatnonzero(first < last)
        # One candidate is enough, so look at a few, and at more only for the origins still without one.
        width = 2
        while len(waiting):
            stop = np.minimum(first[waiting] + width, last[waiting])
            for rows, _ in self._pairs(find, origins[waiting], first[waiting], stop, 2):
                found[waiting[rows]] = True
            first[waiting] = stop
            waiting = waiting[~found[waiting] & (stop < last[waiting])]
            width *= 4
        return found

    def _pairs(
        self, find: Find, origins: Ints, first: Ints, last: Ints, columns: int
    ) -> Iterator[tuple[Ints, Ints]]:
        """In pieces, the row of each origin beside each candidate of its stretch that it is related to."""
        candidates = self._candidates(find)
        ends = np.cumsum(last - first)
        starts = ends - (last - first)
        total = int(ends[-1])
        piece = max(1, PIECE_CELLS // columns)
        for begin in range(0, total, piece):
            self._budget.check()
            stop = min(begin + piece, total)
            low, high = np.searchsorted(ends, [begin, stop - 1], side="right") + np.array([0, 1])
            counts = np.minimum(ends[low:high], stop) - np.maximum(starts[low:high], begin)
            rows = np.repeat(np.arange(low, high), counts)
            nodes = candidates[first[rows] + np.arange(begin, stop) - starts[rows]]
            if find.relation.test is not None:
                related = find.relation.test(self._index, origins[rows], nodes)
                rows, nodes = rows[related], nodes[related]
            yield rows, nodes
