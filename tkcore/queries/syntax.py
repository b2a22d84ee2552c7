"""What the two parsers share: running a lark grammar, and turning its complaints into plain ones."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any, Protocol

from lark import Lark, Tree, UnexpectedCharacters, UnexpectedToken

from tkcore.common.errors import BudgetError, InputError
from tkcore.common.patterns import GuardedPattern
from tkcore.queries.errors import QueryError

MAX_NODES = 100
TOO_MANY_NODES = f"a query can have at most {MAX_NODES} nodes"
# Parsing and matching recurse a few times for each level, and must stay within Python's stack.
_MAX_LEVELS = 140
_END = "$END"
_NEXT_WORD = re.compile(r"\w{1,30}|.", re.DOTALL)


class Parsed(Protocol):
    """A node of lark's tree. Its children are tokens, nodes or None, as its rule in the grammar fixes."""

    data: str
    children: list[Any]

    @property
    def meta(self) -> Any: ...


@dataclass(frozen=True)
class Grammar:
    """A query language's grammar, with its complaints in plain words.

    `terminals` says in words what each one is. `hints` replace the general message. Each is keyed by a
    regular expression that is searched for in the query, with a NUL put in at the place of the error.
    """

    package: str
    terminals: Mapping[str, str]
    hints: Mapping[str, str]

    @cached_property
    def _parser(self) -> Lark:
        rules = files(self.package).joinpath("grammar.lark").read_text("utf-8")
        return Lark(rules, parser="lalr", propagate_positions=True)

    def parse(self, text: str) -> Parsed:
        try:
            parsed = self._parser.parse(text)
        except UnexpectedCharacters as error:
            raise self._complaint(text, error.pos_in_stream or 0, error.interactive_parser) from None
        except UnexpectedToken as error:
            offset = len(text.rstrip()) if error.token.type == _END else error.token.start_pos
            raise self._complaint(text, offset, error.interactive_parser) from None
        level = [parsed]
        for _ in range(_MAX_LEVELS):
            level = [child for tree in level for child in tree.children if isinstance(child, Tree)]
        if level:
            raise QueryError("the query is nested too deeply", text, level[0].meta.start_pos)
        return parsed

    def _complaint(self, text: str, offset: int, parser: Any) -> QueryError:
        marked = f"{text[:offset]}\0{text[offset:]}"
        for sign, hint in self.hints.items():
            if re.search(sign, marked):
                return QueryError(hint, text, offset)
        accepted = parser.choices()
        wanted = list(dict.fromkeys(words for name, words in self.terminals.items() if name in accepted))
        expected = " or ".join(filter(None, [", ".join(wanted[:-1]), *wanted[-1:]]))
        found = _NEXT_WORD.match(text[offset:].strip())
        what = f"“{found[0]}” cannot stand here" if found else "it ends too soon"
        return QueryError(f"{what}. Expected {expected}" if expected else what, text, offset)


def pattern_at(expression: str, text: str, offset: int, *, ignore_case: bool = False) -> GuardedPattern:
    """Compile a regular expression that stands at an offset in a query."""
    try:
        return GuardedPattern(expression, ignore_case)
    except BudgetError:
        raise
    except InputError as error:
        raise QueryError(error.reason, text, offset) from None


def escaped(label: str) -> str:
    """A label as it is written between slashes. `re.escape` would also escape each hyphen."""
    return re.sub(r"[\\/.^$*+?()\[\]{}|]", r"\\\g<0>", label)
