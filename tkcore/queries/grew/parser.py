"""From the text of a Grew request to clauses, and so to a plan."""

import re
from itertools import pairwise

from lark import Token

from tkcore.queries.errors import QueryError
from tkcore.queries.grew.hints import EDGE_CONSTRAINTS, GLOBAL, GRAMMAR
from tkcore.queries.grew.planner import Clause, FilteringItem, Tie, plan_request, words_of
from tkcore.queries.grew.relations import EDGE, JUST_PRECEDES, PATH, PRECEDES, anywhere, distance
from tkcore.queries.grew.values import value_test
from tkcore.queries.index.dependencies import ANCHOR_FORM, META, RELATION, RELATION_PIECES
from tkcore.queries.matching.plan import Either, Exists, Find, Has, LabelTest, Plan, Step, same_text
from tkcore.queries.query import Need, Part, Query
from tkcore.queries.syntax import MAX_NODES, TOO_MANY_NODES, Parsed

_ID = "__id__"
_NOT_KEPT = ("textform", "wordform")
_ANY_WORD, _SENTENCE = "any word", "sentence"
_ENHANCED = re.compile(r'(?:^|["/(|^])E:')


def parse_grew(text: str) -> Query:
    items = GRAMMAR.parse(text).children
    reader = _Reader(text)
    for item in items:
        reader.check_separators(item.children[1:])
    pattern = reader.read(
        [c for item in items if item.children[0] == "pattern" for c in item.children[1:]], []
    )
    if not pattern and any(item.children[0] == "global" for item in items):
        # As in Grew, each sentence that passes is one match. Its anchor stands for it.
        pattern = [Clause(0, len(text), [_SENTENCE], [Has(_SENTENCE, LabelTest("form", (ANCHOR_FORM,)))])]
    names = words_of(pattern)
    if not names:
        raise QueryError("a request needs a pattern with at least one node", text, items[0].meta.start_pos)
    filters = [
        FilteringItem(
            item.meta.start_pos,
            item.meta.end_pos,
            reader.read(item.children[1:], names),
            keyword == "without",
        )
        for item in items
        if (keyword := item.children[0]) != "pattern"
    ]
    parts = [Part(clause.start, clause.end, clause.tests) for clause in pattern]
    parts += [
        Part(item.start, item.end, [t for each in item.clauses for t in each.tests]) for item in filters
    ]

    def shortened(count: int) -> Plan:
        return plan_request(pattern[:count], filters[: max(0, count - len(pattern))])

    plan = shortened(len(parts))
    return Query(text, "Grew", tuple(names), plan, tuple(parts), shortened, reader.needs)


class _Reader:
    def __init__(self, text: str) -> None:
        self.needs: dict[Need, int] = {}
        self._text = text
        self._word_count = 0
        self._words: dict[str, None] = {}
        self._edges: set[str] = set()
        self._clause = Clause(0, 0)

    def check_separators(self, clauses: list[Parsed]) -> None:
        for before, after in pairwise(clauses):
            if not {";", "\n"} & set(self._text[before.meta.end_pos : after.meta.start_pos]):
                raise QueryError("a “;” is missing before this clause", self._text, after.meta.start_pos)

    def read(self, clauses: list[Parsed], known: list[str]) -> list[Clause]:
        """The clauses of one item, which may use the words that are known from the pattern."""
        self._words = dict.fromkeys(known)
        for parsed in clauses:
            self._declare(parsed)
        read = []
        for parsed in clauses:
            self._clause = Clause(parsed.meta.start_pos, parsed.meta.end_pos)
            getattr(self, f"_read_{parsed.data}")(*parsed.children)
            read.append(self._clause)
        return read

    def _declare(self, clause: Parsed) -> None:
        """Node clauses, edges, paths and `A < B` bring in words. The other clauses only constrain them."""
        tokens = clause.children
        is_next = clause.data == "order" and len(tokens[1]) == 1 and self._edges.isdisjoint(tokens)
        if clause.data not in ("node", "edge", "dominance") and not is_next:
            return
        if clause.data == "edge":
            edge_name, *tokens = tokens
            if edge_name:
                self._edges.add(str(edge_name))
        for token in tokens:
            if isinstance(token, Token) and token.type == "NAME" and token not in self._words:
                self._words[str(token)] = None
                self._count_word(token)

    def _count_word(self, token: Token) -> None:
        self._word_count += 1
        if self._word_count > MAX_NODES:
            raise self._error(TOO_MANY_NODES, token)

    def _read_node(self, name: Token, *structures: Parsed) -> None:
        word = self._word(name)
        branches = [[self._feature(word, feature) for feature in item.children] for item in structures]
        self._clause.steps += branches[0] if len(branches) == 1 else [Either(branches)]

    def _read_edge(self, _name: Token | None, source: Token, arrow: Parsed, target: Token) -> None:
        if source == target == "*":
            raise self._error("an edge needs a named node at one end", source)
        head = _ANY_WORD if source == "*" else self._word(source)
        dependent = _ANY_WORD if target == "*" else self._word(target)
        # A word has one head, so an edge's label is a feature of its dependent.
        label: list[Step] = []
        if arrow.data == "labelled":
            caret, values = arrow.children
            if enhanced := next(filter(_ENHANCED.search, values.children), None):
                raise self._error("enhanced dependencies are not supported", enhanced)
            label = [self._has(dependent, value_test(RELATION, values, self._text, negated=bool(caret)))]
        elif arrow.data == "featured":
            label = [self._feature(dependent, feature, of_edge=True) for feature in arrow.children]
        if target == "*":
            self._count_word(target)
            self._clause.steps.append(Find(dependent, label, origin=head, relation=EDGE.forward))
            return
        self._clause.steps += label
        if source == "*":
            self._count_word(source)
            self._clause.steps.append(Find(head, [], origin=dependent, relation=EDGE.backward))
        else:
            self._clause.ties.append(Tie(head, EDGE, dependent))

    def _read_dominance(self, upper: Token, _arrow: Token, lower: Token) -> None:
        self._clause.ties.append(Tie(self._word(upper), PATH, self._word(lower)))

    def _read_order(self, left: Token, sign: Token, right: Token) -> None:
        self.needs.setdefault("order", self._clause.start)
        tie = Tie(self._word(left), PRECEDES if len(sign) == 2 else JUST_PRECEDES, self._word(right))
        self._clause.ties.append(tie if "<" in sign else Tie(tie.second, tie.link, tie.first))

    def _read_distance(self, kind: Token, first: Token, second: Token, sign: Token, number: Token) -> None:
        self.needs.setdefault("order", self._clause.start)
        link = distance(sign, int(number), signed=kind.startswith("delta"))
        self._clause.ties.append(Tie(self._word(first), link, self._word(second)))

    def _read_fields(self, left: Token, sign: Token, right: Token) -> None:
        (first, first_feature), (second, second_feature) = self._field(left), self._field(right)
        if first_feature == second_feature == _ID and sign in ("<", ">"):
            earlier, later = (first, second) if sign == "<" else (second, first)
            self._clause.ties.append(Tie(earlier, PRECEDES, later))
            return
        if sign.type == "ORDER":
            raise self._error("comparing features as numbers is not supported", sign)
        columns = self._column(first_feature, left), self._column(second_feature, right)
        self._clause.tests += map(LabelTest, columns)
        self._clause.ties.append(Tie(first, anywhere(same_text(*columns, negated=sign == "<>")), second))

    def _read_field(self, field: Token, sign: Token | None, values: Parsed | None) -> None:
        word, feature = self._field(field)
        test = value_test(self._column(feature, field), values, self._text, negated=sign == "<>")
        self._clause.steps.append(self._has(word, test))

    def _read_absent_field(self, field: Token) -> None:
        word, feature = self._field(field)
        self._clause.steps.append(self._lacks(word, self._column(feature, field)))

    def _read_of_sentence(self, key: Token, sign: Token | None, values: Parsed | None) -> None:
        if sign is None:
            raise self._error(GLOBAL, key)
        self._read_field(key.update(value=META + key), sign, values)

    def _read_not_of_sentence(self, key: Token) -> None:
        self._read_absent_field(key.update(value=META + key))

    def _feature(self, word: str, feature: Parsed, *, of_edge: bool = False) -> Step:
        name = feature.children[0]
        if of_edge and name not in RELATION_PIECES:
            raise self._error(f"the edge feature {name} is not supported, only 1, 2 and deep", name)
        column = RELATION_PIECES[name] if of_edge else self._column(str(name), name)
        if feature.data == "absent":
            return self._lacks(word, column)
        _, sign, values = feature.children
        test = value_test(column, values, self._text, negated=sign == "<>")
        if of_edge and name == "1" and (whole := next((each for each in test.literals if ":" in each), None)):
            raise self._error(f"1 is a relation without its subtype. Write -[{whole}]->", name)
        return self._has(word, test)

    def _lacks(self, word: str, column: str) -> Step:
        return Exists([self._has(word, LabelTest(column))], negated=True)

    def _has(self, word: str, test: LabelTest) -> Step:
        self._clause.tests.append(test)
        return Has(word, test)

    def _column(self, feature: str, token: Token) -> str:
        if feature == _ID:
            raise self._error(f"{_ID} is supported only as in A.{_ID} < B.{_ID}", token)
        if feature in _NOT_KEPT:
            raise self._error(f"the feature {feature} is not supported. Write form", token)
        return feature

    def _field(self, token: Token) -> tuple[str, str]:
        name, _, feature = token.partition(".")
        if name not in self._words:
            if name == "meta" and self._words:
                # Every word has its sentence's metadata, so any will do.
                return self._word(token.update(value=next(iter(self._words)))), str(token)
            if name == "global":
                raise self._error(GLOBAL, token)
            if name not in self._edges:
                raise self._error(f"no node is named {name}, and lexicons are not supported", token)
        return self._word(token.update(value=name)), feature

    def _word(self, name: Token) -> str:
        if name in self._edges and name not in self._words:
            raise self._error(EDGE_CONSTRAINTS, name)
        if name not in self._words:
            raise self._error(f"no node is named {name}. Bring it in with an edge, or with {name} []", name)
        self._clause.words.append(str(name))
        return str(name)

    def _error(self, problem: str, token: Token) -> QueryError:
        return QueryError(problem, self._text, token.start_pos or 0)
