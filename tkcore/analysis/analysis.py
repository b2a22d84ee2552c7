"""All that is counted and tested on one treebank."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import islice, product

import pandas as pd

from tkcore.analysis import comparison
from tkcore.analysis.breakdown import Breakdown
from tkcore.analysis.cards import Cards, Subject
from tkcore.analysis.findings.controls import DEFAULT
from tkcore.analysis.findings.findings import Findings
from tkcore.analysis.findings.results import (
    ENTRY_COLUMNS,
    FINDING,
    LIKELY,
    Card,
    Design,
    Entry,
    FindingList,
    Keys,
    Question,
)
from tkcore.analysis.grammar.glossary import grammar_version
from tkcore.analysis.grammar.names import Names
from tkcore.analysis.trends.trends import Trends
from tkcore.common.errors import InputError
from tkcore.common.runner import Runner
from tkcore.labels.outcomes import Numbers
from tkcore.patterns.counting.contrasts import Contrasts
from tkcore.patterns.counting.statistics import describe
from tkcore.patterns.matcher import Matcher, Rejected
from tkcore.patterns.matches import Matches
from tkcore.patterns.notation import Notation
from tkcore.patterns.pattern import Pattern
from tkcore.patterns.query import Query
from tkcore.reading.parts import Parts
from tkcore.reading.units.phrasing import Phrasing

_NAMED = 10
_LISTS_AT_ONCE = 2
_TESTING_SHARE = 0.6


class Analysis:
    """The findings, counts and curves of a treebank. No model plays a part, and nothing is done unasked.

    Counts and curves use every example. Findings and cards use the sample, if the user asked for one.
    """

    def __init__(
        self, parts: Parts, results: Iterable[FindingList] = (), rejected: Rejected | None = None
    ) -> None:
        self.parts, self.bank = parts, parts.bank
        self.matcher = Matcher(self.bank, rejected)
        self.notation = Notation(self.matcher)
        self.breakdown = Breakdown(self.bank)
        self.trends = Trends(self.matcher, self._share_selected, lambda choice: self.names.scope(choice))
        self._grammar = grammar_version()
        self.results = {each.question: each for each in results if each.grammar == self._grammar}

    @cached_property
    def classes(self) -> list[str]:
        """Those of a number are "higher" and "lower". A class that only test files have is not one."""
        labels = (self.bank.labels or ())[: self.parts.test_start]
        return list(Numbers.names) if self.bank.numeric else sorted(set(labels))

    @property
    def phrasing(self) -> Phrasing:
        return self.breakdown.phrasing

    @cached_property
    def names(self) -> Names:
        return Names(self.matcher.sample)

    @cached_property
    def findings(self) -> Findings:
        tested = self.parts.take(self.parts.sample()).bank
        if tested is self.bank:
            return Findings(self.matcher, self.names, self.parts.outcome)
        matcher = Matcher(tested, self.matcher.rejected)
        return Findings(matcher, Names(matcher.sample), self.parts.outcome)

    @cached_property
    def cards(self) -> Cards:
        cards = Cards(self.findings, self.parts.sample())
        for (label, keys, *_), result in list(self.results.items()):
            for entry, card in zip(result.entries, result.cards, strict=True):
                for is_selected in (False, True):  # A candidate's verdict is the same either way.
                    cards.made[(label, entry.pattern), keys, is_selected] = card
        return cards

    def lists(self, questions: Sequence[Question], runner: Runner | None = None) -> list[FindingList]:
        """Only those that are not among the `results` are worked out."""
        runner = runner or Runner()
        new = [each for each in dict.fromkeys(questions) if each not in self.results]
        for keys in dict.fromkeys(each.controls for each in new):
            asked = [each for each in new if each.controls == keys]
            self._answer(asked, keys, runner)
        return [self.results[each] for each in questions]

    def is_tested(self, keys: Keys) -> bool:
        """Whether the test under these controls is in memory, so that a further list or card is quick."""
        return "findings" in vars(self) and self.findings.is_tested(keys)

    def list_all(self, keys: Keys, runner: Runner | None = None) -> None:
        """Work out every list under these controls, so that a saved study opens at once."""
        sides = product(self.classes, [keys], (False, True), (False, True))
        self.lists([Question(*each) for each in sides], runner)

    def found(
        self,
        labels: Sequence[str],
        keys: Keys,
        *,
        top: int | None = None,
        against: bool = False,
        words: bool = False,
        likely: bool = False,
        topic: str | None = None,
        runner: Runner | None = None,
    ) -> pd.DataFrame:
        """Some classes' findings in one table, with their cards, and after each its `likely` tier."""
        self.parts.check_labelled()
        topic = None if topic is None else self.names.topic(topic)
        tiers = product(labels, [keys], [bool(against)], [bool(words)], [False, True][: 1 + bool(likely)])
        tables, ranks = [], Counter[str]()
        for each in self.lists([Question(*each) for each in tiers], runner):
            table = each.table()
            table["rank"] += ranks[each.question.label]
            ranks[each.question.label] += len(table)
            tables.append((table if topic is None else table[table["topic"] == topic])[:top])
        table = pd.concat([each for each in tables if len(each)] or tables[:1], ignore_index=True)
        return self.cards.in_words_of_question(table)

    def notes(self, label: str, keys: Keys, *, against: bool = False) -> list[str]:
        """What a reader of this class's list should know."""
        return list(self.lists([Question(label, keys, bool(against))])[0].notes)

    def design(self, keys: Keys) -> Design:
        return self.lists([Question(self.parts.outcome.names[0], keys)])[0].design

    def why_no_constructions(self, label: str, keys: Keys) -> str:
        if names := [each.title for each in self.lists([Question(label, keys, words=True)])[0].entries]:
            return f"No construction passes, only single words and tags: {', '.join(names[:_NAMED])}"
        return self.notes(label, keys)[-1]

    def entries(self, subjects: Sequence[Subject]) -> pd.DataFrame:
        """Any classes and patterns as the entries of a list, without their cards."""
        self.matcher.look_for([pattern for _, pattern in subjects])
        rows = [
            (label, rank, pattern, pattern.words(self.matcher), None, (), ())
            for rank, (label, pattern) in enumerate(subjects, 1)
        ]
        return pd.DataFrame(rows, columns=ENTRY_COLUMNS)

    def with_cards(self, rows: pd.DataFrame, keys: Keys, selected: Collection[Pattern] = ()) -> pd.DataFrame:
        """Add the figures of `Card` to rows that have a `class` and a `pattern`. See `Cards.of`."""
        cards = self.cards.of(list(zip(rows["class"], rows["pattern"], strict=True)), keys, selected)
        rows = rows.drop(columns=list(Card._fields), errors="ignore").reset_index(drop=True)
        return self.cards.in_words_of_question(rows.join(pd.DataFrame(cards, columns=Card._fields)))

    def match_together(self, cards: pd.DataFrame) -> None:
        """Find the trees of all these cards in one pass, before they are drawn one by one."""
        self.matcher.look_for([*cards["pattern"], *filter(None, cards["rival"])])

    def similar(self, label: str, pattern: Pattern, keys: Keys) -> list[Pattern]:
        """The finding that a pattern stands under, and all else that does."""
        tiers = product((False, True), repeat=3)
        lists = (
            self.lists([Question(label, keys, against, words, likely)])[0] for likely, against, words in tiers
        )
        groups = ([entry.pattern, *entry.folded] for each in lists for entry in each.entries)
        return next((list(group) for group in groups if pattern in group), [])

    def source(self, pattern: Pattern) -> str:
        """As `Pattern.source`. A known construction is a query, but is tested with the other candidates."""
        return "" if self.names.construction(pattern) else pattern.source(self.matcher)

    def matches(self, pattern: Pattern) -> Matches:
        return self.matcher.matches(pattern)

    def statistics(self, pattern: Pattern) -> pd.DataFrame:
        """One row a class, each against all the others."""
        self.parts.check_labelled()
        presence = self.matcher.columns([pattern])
        labels = [*self.classes, *sorted(set(self._contrasts.labels) - set(self.classes))]
        rows = [describe(self._contrasts.of(presence, label)) for label in labels]
        table = pd.concat(rows, ignore_index=True)
        table.insert(0, "class", labels)
        return table

    def compare_classes(self, rows: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
        """The entries in `rows`, each under the one of two classes that has more of it."""
        if first == second:
            raise InputError("choose two different classes to compare")
        rows = rows[ENTRY_COLUMNS].drop_duplicates("pattern", ignore_index=True)
        presence = self.matcher.presence(rows["pattern"].tolist())
        return comparison.compare_classes(rows, presence, self._contrasts, first, second)

    def log_ratios(self, patterns: Sequence[Pattern]) -> pd.DataFrame:
        table = comparison.log_ratios(self.matcher.columns(patterns), self._contrasts, self.classes)
        return table.set_axis(pd.Index([pattern.spelling for pattern in patterns], name="fragment"))

    def _share_selected(self, pattern: Pattern, key: str) -> float:
        """The share of the candidates that passed with this one, if it passed by this key, or else 1."""
        if key != self.bank.options.label or isinstance(pattern, Query) or len(set(self.bank.classes())) < 2:
            return 1.0
        verdicts = {
            card.verdict for card in self.cards.of([(label, pattern) for label in self.classes], DEFAULT)
        }
        tier = next((each for each in (FINDING, LIKELY) if each in verdicts), None)
        return 1.0 if tier is None else self.design(DEFAULT).shares_passed[tier]

    @cached_property
    def _contrasts(self) -> Contrasts:
        return Contrasts(self.bank)

    def _answer(self, questions: Sequence[Question], keys: Keys, runner: Runner) -> None:
        findings = self.findings
        for each in questions:
            self.parts.outcome.number(each.label)
        share = 0 if findings.is_tested(keys) else _TESTING_SHARE
        findings.test(keys, runner.part(0, share))
        threads = _LISTS_AT_ONCE if findings.matcher.is_large else 1
        listing, quoting = runner.at_most(threads).part(share, 1, "Listing the findings").equal_parts(2)
        entries: list[tuple[Entry, ...]] = listing.map(findings.entries, questions)
        design, lists = findings.design(keys), list(zip(questions, entries, strict=True))
        subjects = [(question.label, entry.pattern) for question, own in lists for entry in own]
        made = iter(self.cards.of(subjects, keys, runner=quoting))
        for question, own in lists:
            cards = islice(made, len(own))
            notes = (*self.parts.sample_notes(), *findings.notes(question)) if not question.likely else ()
            self.results[question] = FindingList(question, own, tuple(cards), notes, design, self._grammar)
