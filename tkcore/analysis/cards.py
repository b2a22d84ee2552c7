"""What a card says of a pattern in any list: its counts in the corpus, a verdict and an example."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from tkcore.analysis.findings.findings import Findings
from tkcore.analysis.findings.results import Card, Keys
from tkcore.analysis.quoting import Quoter, Wanted
from tkcore.common.jit import Ints
from tkcore.common.runner import Runner
from tkcore.labels.numbers import written
from tkcore.labels.outcomes import LOWER, dividing_number
from tkcore.patterns.choices.choice import Choice
from tkcore.patterns.counting import statistics
from tkcore.patterns.counting.contrasts import Contrast, Contrasts
from tkcore.patterns.pattern import Pattern
from tkcore.reading.units.independence import DOCUMENT
from tkcore.reading.units.phrasing import Phrasing
from tkcore.tasks.registry import VARIANTS

Subject = tuple[str, Pattern]  # A class, and a pattern in it.
# So many patterns of a large corpus are counted together, which bounds the memory.
_AT_ONCE = 50


class Cards:
    """The cards of patterns, counted on the tested examples. `rows` are their places in the study."""

    def __init__(self, findings: Findings, rows: Ints) -> None:
        self._findings, self._quoter = findings, Quoter(findings.matcher, rows)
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
        if new:
            cards = self._with_examples(self._counted(new, keys, selected, runner or Runner(1)))
            self.made.update(
                {(subject, keys, subject[1] in selected): card for subject, card in cards.items()}
            )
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

    def _counted(
        self, subjects: list[Subject], keys: Keys, selected: Collection[Pattern], runner: Runner
    ) -> dict[Subject, Card]:
        self._findings.test(keys)  # What it has counted need not be looked for.
        self._matcher.look_for([pattern for _, pattern in subjects])
        most, batches = _AT_ONCE if self._matcher.is_large else len(subjects), []
        for label in dict.fromkeys(label for label, _ in subjects):
            patterns = [pattern for own, pattern in subjects if own == label]
            batches += [(label, patterns[first : first + most]) for first in range(0, len(patterns), most)]
        made = runner.map(lambda batch: self._make(*batch, keys, selected), batches)
        return {subject: card for own in made for subject, card in own.items()}

    def _make(
        self, label: str, patterns: list[Pattern], keys: Keys, selected: Collection[Pattern]
    ) -> dict[Subject, Card]:
        presence = self._matcher.columns(patterns)
        contrast = self._contrasts.of(presence, label)
        adjusted = self._findings.adjusted(label, presence, keys)
        are_rarer = adjusted["adjusted_log_ratio"] < 0
        verdicts = self._findings.verdicts(label, patterns, presence, keys, selected, are_rarer)
        figures = counts(contrast, np.array([each.against for each in verdicts])) | adjusted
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
        return {(label, pattern): card for pattern, card in cards.items()}

    def _with_examples(self, cards: dict[Subject, Card]) -> dict[Subject, Card]:
        own = {subject: Wanted(*subject, card.against) for subject, card in cards.items()}
        rivals = {
            subject: Wanted(subject[0], card.rival, not card.against)
            for subject, card in cards.items()
            if card.rival
        }
        quotes = self._quoter.quotes([*own.values(), *rivals.values()])
        return {
            subject: card._replace(
                example=quotes.get(own[subject]),
                rival_example=quotes.get(rivals[subject]) if card.rival else None,
            )
            for subject, card in cards.items()
        }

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
