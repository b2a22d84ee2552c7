"""Patterns that would take too long or too much memory. Each would run for years without its guard."""

import threading
import tracemalloc

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from tests.queries.samples import tree_index, word_index
from tkcore.common import patterns
from tkcore.common.errors import BudgetError, InputError
from tkcore.common.patterns import GuardedPattern
from tkcore.common.progress import Cancelled, Progress
from tkcore.common.units import MEGABYTE
from tkcore.queries import Limits, explain_no_matches, search

CATASTROPHIC = "^(a|a|aa)+$"
LONG_WORD = "a" * 80 + "!"
FLAT_TREE = "(S " + "w " * 60 + ")"
FLAT_WORDS = " ".join(["w//N//0/root"] * 60)
# No match, which only the last node shows, after every choice of the others has been tried.
ENDLESS_TREGEX = "S" + "".join(f" < __=n{n}" for n in range(12)) + " < (__ == =n11 !== =n11)"
ENDLESS_GREW = "pattern { " + "; ".join(f"X{n} []" for n in range(12)) + " } without { X11.form }"
ENDLESS = [(tree_index([FLAT_TREE]), ENDLESS_TREGEX), (word_index([FLAT_WORDS]), ENDLESS_GREW)]


@pytest.fixture(autouse=True)
def short_timeout(monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS_FOR_ONE_TEXT", 0.1)


@pytest.mark.parametrize("expression", [CATASTROPHIC, "(a|a|aa)" * 40 + "$"])
def test_a_catastrophic_expression_is_stopped(expression):
    with pytest.raises(BudgetError, match="takes too long"):
        search(tree_index([f"(S {LONG_WORD})"]), f"/{expression}/")


def test_other_threads_may_run_while_an_expression_is_stuck():
    """The slow attempt is the one that must let go of the GIL."""
    pattern, calls = GuardedPattern(CATASTROPHIC), []
    compiled = pattern._compiled

    class Watched:
        def search(self, text, **options):
            calls.append(options)
            return compiled.search(text, **options)

    object.__setattr__(pattern, "_compiled", Watched())
    with pytest.raises(BudgetError):
        pattern.search(LONG_WORD)
    assert [call["concurrent"] for call in calls if call["timeout"] > 0.01] == [True]


@pytest.mark.parametrize("expression", ["a{999999999}", "((a{999}){999}){999}", "(" * 40 + "a" + ")+" * 40])
def test_an_expression_too_large_to_compile_is_refused(expression):
    with pytest.raises(BudgetError, match="repeats too much"):
        GuardedPattern(expression)


@pytest.mark.parametrize("expression", ["(?x)a{9 9}", "(a(?1))", "(?P<n>(?&n))", "[", "(?V0)(?V1)"])
def test_an_unusable_expression_is_an_input_error(expression):
    with pytest.raises(InputError):
        GuardedPattern(expression)


@given(st.sampled_from(["a", "^a+b$", "(ab)+", r"(a)\1", "a|b?c"]), st.lists(st.text("abc", max_size=4)))
def test_guards_do_not_change_what_matches(expression, texts):
    pattern = GuardedPattern(expression)
    for whole, plain in ((False, regex.search), (True, regex.fullmatch)):
        assert pattern.which_match(texts, lambda: None, whole=whole) == [
            bool(plain(expression, t)) for t in texts
        ]


@pytest.mark.parametrize("work", [search, explain_no_matches])
@pytest.mark.parametrize(("index", "query"), ENDLESS, ids=["Tregex", "Grew"])
def test_many_unconstrained_nodes_are_stopped_in_little_memory(index, query, work):
    tracemalloc.start()
    try:
        with pytest.raises(BudgetError, match="stopped after"):
            work(index, query, limits=Limits(seconds=0.2))
        assert tracemalloc.get_traced_memory()[1] < 50 * MEGABYTE
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("index", "query"), ENDLESS, ids=["Tregex", "Grew"])
def test_a_search_is_cancelled_from_another_thread(index, query):
    progress = Progress(lambda stage, share: threading.Timer(0.02, progress.cancel).start())
    with pytest.raises(Cancelled):
        search(index, query, progress=progress)


def test_too_many_matches_are_refused_but_repeats_do_not_count():
    index = tree_index([FLAT_TREE])
    with pytest.raises(BudgetError, match="more than 1,000 matches"):
        search(index, "S" + "".join(f" < __=n{n}" for n in range(9)), limits=Limits(nodes=10_000))
    assert len(search(index, "S < (__ $ (__ $ __=last))", limits=Limits(nodes=120))) == 60


def test_a_long_chain_of_unnamed_nodes_needs_no_enumeration():
    assert len(search(tree_index([FLAT_TREE]), "__" + " $ (__" * 30 + ")" * 30)) == 60
