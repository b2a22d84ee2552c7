"""From the text of a Tregex query to a plan."""

import re
from dataclasses import replace
from itertools import pairwise

from lark import Token

from tkcore.queries.errors import QueryError
from tkcore.queries.index.constituents import CATEGORY, LABEL
from tkcore.queries.matching.plan import (
    AtMostOnce,
    Either,
    Exists,
    Find,
    Has,
    LabelTest,
    Plan,
    Related,
    Relation,
    Step,
    names_of,
    same_text,
)
from tkcore.queries.query import Need, Part, Query
from tkcore.queries.syntax import MAX_NODES, TOO_MANY_NODES, Parsed, pattern_at
from tkcore.queries.tregex.hints import GRAMMAR, MIXED_BAR
from tkcore.queries.tregex.relations import Group, groups_differ, is_searched_backwards, relation_for
from tkcore.queries.tregex.writer import category_description
from tkcore.trees.heads import basic_category

# Java reads a set inside a set as a union or an intersection, and Python as a list of letters.
_NESTED_SET = re.compile(r"\[[^\]]*(\[|&&)")
_ESCAPE = re.compile(r"\\.")
_COUNT = re.compile(r"[0-9]+")


def parse_tregex(text: str) -> Query:
    parsed = GRAMMAR.parse(text)
    planner = _Planner(text)
    plan = planner.plan(parsed)

    def shortened(count: int) -> Plan:
        return _Planner(text, count).plan(parsed)

    return Query(text, "Tregex", tuple(planner.names), plan, tuple(planner.parts), shortened, planner.needs)


def _unwrapped(pattern: Parsed) -> tuple[Parsed, list[Parsed]]:
    """The node inside any brackets, and the conditions on it in the order of the text."""
    conditions: list[Parsed] = []
    while pattern.data in ("pattern", "bracketed"):
        pattern, *rest = pattern.children
        conditions[:0] = filter(None, rest)
    return pattern, conditions


class _Planner:
    """A walk through a query from left to right. With `max_parts`, it leaves out the parts after so many."""

    def __init__(self, text: str, max_parts: int | None = None) -> None:
        self.parts: list[Part] = []
        self.names: dict[str, None] = {}
        self.needs: dict[Need, int] = {}
        self._text = text
        self._max_parts = max_parts
        self._known: set[str] = set()
        self._variables: list[str] = []
        # Each use of a variable group: the group's name, its node's variable, and the group.
        self._groups: list[tuple[str, str, Group]] = []
        self._negated = False
        # Inside alternatives, an option or a negation, nothing is a part of its own.
        self._within_part = False

    def plan(self, parsed: Parsed) -> Plan:
        patterns, bars = parsed.children[::2], parsed.children[1::2]
        for bar, sides in zip(bars, pairwise(patterns), strict=True):
            self._check_bar(bar, sides)
        first_part = parsed if bars else _unwrapped(patterns[0])[0]
        self.parts.append(Part(first_part.meta.start_pos, first_part.meta.end_pos, []))
        self._within_part = bool(bars)
        plan = []
        for pattern in patterns:
            self._known = set()
            plan.append(self._find(pattern))
        return plan

    def _check_bar(self, bar: Token, sides: tuple[Parsed, Parsed]) -> None:
        """`NP < NN | NNS` would find every NNS, which nobody who types it wants."""
        offset = bar.start_pos or 0
        has_relations = [side.children[1] is not None for side in sides]
        is_bare = [side.children[1] is None and side.children[0].data != "bracketed" for side in sides]
        touches_label = self._text[offset - 1] != ")" and not self._text[offset - 1].isspace()
        if any(has_relations) and (any(is_bare) or touches_label):
            raise QueryError(MIXED_BAR, self._text, offset)

    def _find(self, pattern: Parsed) -> Find:
        node, conditions = _unwrapped(pattern)
        if node.data == "reference":
            self._referred(node.children[0])
        if len(self._variables) == MAX_NODES:
            raise QueryError(TOO_MANY_NODES, self._text, node.meta.start_pos)
        described, name = node.children
        twin = self._referred(described) if node.data == "link" else None
        variable = self._declared(name) if name else str(len(self._variables))
        self._variables.append(variable)
        groups = [] if twin else described.children[3:]
        steps: list[Step] = []
        if twin:
            steps.append(Related(variable, same_text(LABEL, LABEL), twin))
        elif (test := self._label_test(described)) != LabelTest(LABEL):
            steps.append(Has(variable, test))
            for group in groups:
                steps += self._agreements(variable, test, group)
        for condition in conditions:
            steps += self._steps(variable, condition)
        return Find(variable, steps, named=bool(name or groups))

    def _agreements(self, variable: str, test: LabelTest, token: Token) -> list[Step]:
        """A group such as `#1%index` must have the text that it has in each earlier node that is found."""
        number, name = token[1:].split("%")
        assert test.pattern is not None
        if test.negated or int(number) > test.pattern.groups:
            raise self._error(f"there is no group {number} to take from this label", token)
        group = Group(test.column, test.pattern, int(number))
        earlier = [
            (node, its) for called, node, its in self._groups if called == name and node in self._known
        ]
        self._groups.append((name, variable, group))
        self._known.add(variable)
        return [Exists([Related(variable, groups_differ(group, its), node)], True) for node, its in earlier]

    def _declared(self, name: Token) -> str:
        if self._negated:
            raise self._error("a node after “!” cannot be named, because it is never found", name)
        if name in self._known:
            raise self._error(
                f"the name {name} is given twice. To mean the same node, write only ={name}", name
            )
        self._known.add(str(name))
        self.names[str(name)] = None
        return str(name)

    def _referred(self, name: Token) -> str:
        if name not in self._known:
            raise self._error(f"no node before this place is named {name}", name)
        return str(name)

    def _label_test(self, description: Parsed) -> LabelTest:
        negation, at, token, *_ = description.children
        test = LabelTest(CATEGORY if at else LABEL, negated=negation is not None)
        if token.type == "LABELS":
            test = replace(test, literals=tuple(token.split("|")))
            for label in test.literals if at else ():
                if basic_category(label) != label:
                    problem = f"“@” stands before a category alone, so @{label} can match nothing"
                    meant = category_description(label.rstrip("*"))
                    raise self._error(f"{problem}. Write {meant}", token)
        elif token.type == "REGEX":
            if _NESTED_SET.search(_ESCAPE.sub("_", token)):
                raise self._error("“[” and “&&” inside [ ] are not supported in a regular expression", token)
            test = replace(test, pattern=pattern_at(token[1:-1], self._text, token.start_pos))
        self.parts[-1].tests.append(test)
        return test

    def _steps(self, origin: str, condition: Parsed) -> list[Step]:
        kind, children = condition.data, condition.children
        if kind == "all":
            self._check_segments(children)
        if kind in ("all", "grouped"):
            steps = []
            for child in children:
                steps += self._steps(origin, child)
            return steps
        if not self._within_part:
            if len(self.parts) == self._max_parts:
                return []
            # A relation's part ends at its node, whose own conditions are further parts.
            last = _unwrapped(children[-1])[0] if kind in ("related", "chained") else condition
            self.parts.append(Part(condition.meta.start_pos, last.meta.end_pos, []))
        if kind == "related":
            return self._related(origin, self._relation(children[0]), children[1])
        if kind == "chained":
            return self._chained(origin, *children)
        outer, self._within_part = self._within_part, True
        steps = self._compound(origin, kind, children)
        self._within_part = outer
        return steps

    def _compound(self, origin: str, kind: str, children: list[Parsed]) -> list[Step]:
        if kind == "negated":
            outer = self._negated, set(self._known)
            self._negated = True
            steps = self._steps(origin, children[-1])
            self._negated, self._known = outer
            return [Exists(steps, negated=True)]
        if kind == "optional":
            return self._optional(origin, children[0])
        if kind == "children":
            steps = []
            for number, child in enumerate(children, 1):
                steps += self._related(origin, relation_for(f"<{number}"), child)
            extra = Find("an extra child", [], origin=origin, relation=relation_for(f"<{len(children) + 1}"))
            return [*steps, Exists([extra], negated=True)]
        before, after = self._known, set()
        branches = []
        for branch in children:
            self._known = set(before)
            branches.append(self._steps(origin, branch))
            after |= self._known
        self._known = after
        return [Either(branches)]

    def _optional(self, origin: str, condition: Parsed) -> list[Step]:
        """Tregex takes the first node that fits one optional relation, but every way to fit a group."""
        while condition.data == "grouped":
            (condition,) = condition.children
        count = len(self._variables)
        steps = self._steps(origin, condition)
        if condition.data not in ("related", "chained") or not names_of(steps):
            return [Either([steps, [Exists(steps, negated=True)]])]
        is_new = isinstance(steps[0], Find)
        new = list(dict.fromkeys(self._variables[count:]))
        keys = [each for each in new if each in names_of(steps) or (is_new and each == new[0])]
        return [AtMostOnce(steps, keys, is_new and is_searched_backwards(condition.children[0]))]

    def _check_segments(self, conditions: list[Parsed]) -> None:
        """In `A : B < C`, Tregex gives the C to A, though its manual suggests B."""
        splits = [condition.data == "related" and condition.children[0] == ":" for condition in conditions]
        for condition, (after_split, is_split) in zip(conditions[1:], pairwise(splits), strict=True):
            if after_split and not is_split:
                problem = "after “:”, put the node and its relations in brackets, as in A : (B < C)"
                raise QueryError(problem, self._text, condition.meta.start_pos)

    def _relation(self, symbol: Token) -> Relation:
        if "#" in symbol:
            self.needs.setdefault("heads", symbol.start_pos or 0)
        count = _COUNT.search(symbol)
        if count and (len(count[0]) > 6 or int(count[0]) == 0):
            raise self._error("children and words are counted from 1, or from -1 at the end", symbol)
        return relation_for(symbol)

    def _related(self, origin: str, relation: Relation, pattern: Parsed) -> list[Step]:
        node, conditions = _unwrapped(pattern)
        if node.data != "reference":
            return [replace(self._find(pattern), origin=origin, relation=relation)]
        variable = self._referred(node.children[0])
        steps: list[Step] = [Related(origin, relation, variable)]
        for condition in conditions:
            steps += self._steps(variable, condition)
        return steps

    def _chained(self, origin: str, symbol: Token, through: Parsed, pattern: Parsed) -> list[Step]:
        """Dominance, where no node in between fails the description."""
        if symbol[0] in ".,":
            raise self._error(f"precedence through an unbroken chain, {symbol}(…), is not supported", symbol)
        if groups := through.children[3:]:
            raise self._error("a variable group is not supported in an unbroken chain", groups[0])
        test = self._label_test(through)
        first, *rest = self._related(origin, relation_for(symbol[0] * 2), pattern)
        assert isinstance(first, Find | Related)
        target = first.variable if isinstance(first, Find) else first.second
        upper, lower = (origin, target) if symbol[0] == "<" else (target, origin)
        between = "a node in between"
        breaks: list[Step] = [
            Has(between, replace(test, negated=not test.negated)),
            Related(between, relation_for("<<"), lower),
        ]
        unbroken = Exists([Find(between, breaks, origin=upper, relation=relation_for("<<"))], negated=True)
        if isinstance(first, Find):
            return [replace(first, steps=[unbroken, *first.steps])]
        return [first, unbroken, *rest]

    def _error(self, problem: str, token: Token) -> QueryError:
        return QueryError(problem, self._text, token.start_pos or 0)
