"""What a card says of a pattern in any list: its counts in the corpus, a verdict and an example."""

from collections.abc import Collection, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tkcore.analysis.findings.findings import Findings
from tkcore.analysis.findings.results import Card, Keys
from tkcore.common.jit import Ints
from tkcore.common.runner import Runner
from tkcore.labels.numbers import written
from tkcore.labels.outcomes import LOWER, dividing_number
from tkcore.patterns.choices.choice import Choice
from tkcore.patterns.counting import statistics
from tkcore.patterns.counting.contrasts import Contrast, Contrasts
from tkcore.patterns.fragment import Fragment
from tkcore.patterns.pattern import Pattern
from tkcore.patterns.quotes import Quote, awkwardness, quote
from tkcore.reading.units.independence import DOCUMENT
from tkcore.reading.units.phrasing import Phrasing
from tkcore.tasks.registry import VARIANTS
from tkcore.trees.columns import Column
from tkcore.trees.tree_sources import spread

Subject = tuple[str, Pattern]  # A class, and a pattern in it.
# A few sentences would not show how their corpus writes lemmas and empty elements.
_FOR_HABITS = 100
# So many patterns of a large corpus are counted together, which bounds the memory.
_AT_ONCE = 50
_WRONG_SIDE = 1 << 32  # Worse than any awkwardness.


class _Wanted(NamedTuple):
    """An example of a pattern, from the class or else from the others."""

    label: str
    pattern: Pattern
    against: bool


class Cards:
    """The cards of patterns, counted on the tested examples. `rows` are their places in the study."""

    def __init__(self, findings: Findings, rows: Ints) -> None:
        self._findings, self._rows = findings, rows
        self._matcher, self._bank = findings.matcher, findings.matcher.bank
        self.made: dict[tuple[Subject, Keys, bool], Card] = {}

    @cached_property
    def _contrasts(self) -> Contrasts:
        return Contrasts(self._bank)

    def of(
        self,
        subjects: Sequence[Subject],
        keys: Keys,
        selected: Collection[Pattern] = (),
        runner: Runner | None = None,
    ) -> list[Card]:
        """`selected` are patterns that the labels led to, which therefore cannot be tested alone."""
        asked = [(subject, keys, subject[1] in selected) for subject in subjects]
        new = [subject for subject, *_ in dict.fromkeys(each for each in asked if each not in self.made)]
        if not new:
            return [self.made[each] for each in asked]
        self._findings.test(keys)  # What it has counted need not be looked for.
        self._matcher.look_for([pattern for _, pattern in new])
        most, batches = _AT_ONCE if self._matcher.is_large else len(new), []
        for label in dict.fromkeys(label for label, _ in new):
            patterns = [pattern for own, pattern in new if own == label]
            batches += [(label, patterns[first : first + most]) for first in range(0, len(patterns), most)]
        made = (runner or Runner(1)).map(lambda batch: self._make(*batch, keys, selected), batches)
        cards = {
            (label, each): card
            for (label, _), own in zip(batches, made, strict=True)
            for each, card in own.items()
        }
        for subject, card in self._with_examples(cards).items():
            self.made[subject, keys, subject[1] in selected] = card
        return [self.made[each] for each in asked]

    def in_words_of_question(self, rows: pd.DataFrame) -> pd.DataFrame:
        """For a number, add the halves whose rates are given as `side` and `other`. For variants, shares.

        Where the `documents` of a card are really people, `witnesses` says what to call them.
        """
        if self._phrasing.witness != DOCUMENT:
            rows = rows.assign(witnesses=self._phrasing.witnesses)
        if self._bank.numeric:
            least = self._dividing_number
            dates, below = self._phrasing.are_dates, "before" if self._phrasing.is_time else "below"
            sides = np.array([f"{side} {written(least, dates)}" for side in ("from", below)])
            is_lower = (rows["class"] == LOWER).to_numpy(int)
            rows = rows.assign(side=sides[is_lower], other=sides[1 - is_lower])
        return with_shares(rows) if self._bank.options.task == VARIANTS else rows

    def _make(
        self, label: str, patterns: list[Pattern], keys: Keys, selected: Collection[Pattern]
    ) -> dict[Pattern, Card]:
        presence = self._matcher.columns(patterns)
        contrast = self._contrasts.of(presence, label)
        adjusted = self._findings.adjusted(label, presence, keys)
        verdicts = self._findings.verdicts(
            label, patterns, presence, keys, selected, adjusted["adjusted_log_ratio"] < 0
        )
        figures = counts(contrast, np.array([each.against for each in verdicts]))
        figures |= adjusted
        rows, names = pd.DataFrame(figures).to_dict("records"), self._findings.names.of(patterns)
        choices = [each for each in patterns if isinstance(each, Choice)]
        cards = {
            pattern: Card(**verdict._asdict(), **own, example=None, name=name, topic=topic)
            for pattern, verdict, own, (name, topic) in zip(patterns, verdicts, rows, names, strict=True)
        }
        shares = pd.DataFrame(self._findings.shares(label, choices, keys) if choices else {})
        for choice, own in zip(choices, shares.to_dict("records"), strict=True):
            among = self._findings.names.scope(choice)
            cards[choice] = cards[choice]._replace(rival=choice.opposite, among=among, **own)
        return cards

    def _with_examples(self, cards: dict[Subject, Card]) -> dict[Subject, Card]:
        own = [_Wanted(*subject, card.against) for subject, card in cards.items()]
        rivals = [
            each._replace(pattern=each.pattern.opposite, against=not each.against)
            for each in own
            if each.pattern.opposite
        ]
        quotes = self._quotes(self._best_examples([*own, *rivals]))
        return {
            (label, pattern): card._replace(
                example=quotes.get((label, pattern, card.against)),
                rival_example=quotes.get((label, card.rival, not card.against)),
            )
            for (label, pattern), card in cards.items()
        }

    def _best_examples(self, wanted: list[_Wanted]) -> dict[_Wanted, int]:
        """The position of one for each pattern that has any."""
        whole, chosen = self._matcher, {}
        members = cache(lambda label: self._labels.passes({label}.__contains__))
        # The sample nearly always has an example, and is far quicker to go through.
        sampled = whole.sample.trees_with([each.pattern for each in wanted])
        for own, each in zip(sampled, wanted, strict=True):
            own, is_inside = whole.sample_positions[own], members(each.label)
            if whole.is_large and (is_inside[own] == each.against).all():
                [own] = whole.trees_with([each.pattern])
            if len(own):
                faults = self._awkwardness[own] + _WRONG_SIDE * (is_inside[own] == each.against)
                chosen[each] = int(own[np.argmin(faults)])
        return chosen

    def _quotes(self, chosen: dict[_Wanted, int]) -> dict[tuple[str, Pattern | None, bool], Quote]:
        """Only the examples that are quoted are matched."""
        if not chosen:
            return {}
        positions = np.union1d(list(chosen.values()), spread(range(len(self._bank)), _FOR_HABITS))
        matcher, places = self._matcher.part(positions), np.searchsorted(positions, list(chosen.values()))
        matcher.look_for([each.pattern for each in chosen if isinstance(each.pattern, Fragment)])
        matcher.bank.prepare(places)
        matches_of = cache(lambda pattern: pattern.first_matches(matcher))
        quotes: dict[tuple[str, Pattern | None, bool], Quote] = {}
        for (each, position), place in zip(chosen.items(), places, strict=True):
            matches = matches_of(each.pattern)
            match = matches[int(np.searchsorted(matches.positions, place))]
            quotes[each] = quote(match)._replace(position=int(self._rows[position]))
        return quotes

    @cached_property
    def written_ends(self) -> list[str]:
        """The least and the greatest number, for the ends of a card's curve."""
        ends = (end(self._bank.labels or ()) for end in (min, max))
        return [written(each, as_date=True) if self._phrasing.are_dates else f"{each:.6g}" for each in ends]

    @property
    def _phrasing(self) -> Phrasing:
        return self._findings.phrasing

    @cached_property
    def _dividing_number(self) -> float:
        return dividing_number(self._bank.labels or ())

    @cached_property
    def _awkwardness(self) -> np.ndarray:
        return awkwardness(self._bank)

    @cached_property
    def _labels(self) -> Column:
        return Column.of(self._bank.classes())


def counts(contrast: Contrast, against: np.ndarray) -> dict[str, Any]:
    """The figures of a card that are only counted."""
    inside, outside = contrast.inside, contrast.outside
    known = 1.0 if contrast.has_documents else np.nan
    return {
        "rate": statistics.rate(inside),
        "other_rate": statistics.rate(outside),
        "trees": inside.trees().astype(int),
        "other_trees": outside.trees().astype(int),
        "of_trees": inside.size,
        "of_other_trees": outside.size,
        "documents": known * np.where(against, outside.documents(), inside.documents()),
        "of_documents": known * np.where(against, outside.document_count, inside.document_count),
        "log_ratio": statistics.log_ratio(contrast),
    }


def with_shares(rows: pd.DataFrame) -> pd.DataFrame:
    """Add how often a row's variant is chosen: `share_with` its pattern, and `share_without` it."""
    own, others, all_own, all_others = (
        rows[name].astype(float) for name in ("trees", "other_trees", "of_trees", "of_other_trees")
    )
    lacking = all_own + all_others - own - others
    return rows.assign(share_with=own / (own + others), share_without=(all_own - own) / lacking)
