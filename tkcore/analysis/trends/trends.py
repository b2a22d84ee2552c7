"""A study's curves, rivals and shares by class."""

from collections import Counter
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from tkcore.analysis.evidence import Evidence
from tkcore.analysis.findings.controls import grouped_values
from tkcore.analysis.trends.binomial import BinomialCounts, contest_of, variant_contest
from tkcore.analysis.trends.reading import read_feature
from tkcore.analysis.trends.rivals import Rivals
from tkcore.analysis.trends.scales import Scale, numeric_scales
from tkcore.analysis.trends.trend import Split, Trend
from tkcore.analysis.trends.units import units_of
from tkcore.common.errors import InputError
from tkcore.common.rules import POSITIVE, whole
from tkcore.formats.reader import some_of
from tkcore.patterns.pattern import Feature, Fragment, published
from tkcore.reading.tables import values_of
from tkcore.tasks.registry import VARIANTS

CLASS = "class"
# No more can be told apart in black and white.
MOST_LINES = 6


class Trends:
    """Does no work until it is asked something."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self._bank = evidence.bank
        self._rivals = lru_cache(maxsize=64)(Rivals(evidence).of)

    @cached_property
    def scales(self) -> dict[str, Scale]:
        """The keys that a curve can run over, the likeliest first."""
        return {scale.key: scale for scale in numeric_scales(self._bank)}

    @property
    def variants(self) -> list[str]:
        """Their names, in a study of variants."""
        return self.evidence.classes if self._bank.options.task == VARIANTS else []

    def read(self, text: str, term: int = 0, gapped: bool = False, query: bool | None = None) -> Feature:
        return read_feature(self.evidence, text, term, gapped, query)

    def contest(self, feature: Feature, rival: Feature | None = None) -> BinomialCounts:
        return contest_of(self.evidence, feature, rival)

    def variant_contest(self, name: str, rival: str | None = None) -> BinomialCounts:
        return variant_contest(self.evidence, name, rival)

    def typed_contest(
        self, text: str, rival: str | None, term: int, gapped: bool, query: bool | None
    ) -> BinomialCounts:
        """From a user's arguments, which may also be the names of variants."""
        if query is None and text in self.variants:
            if rival is not None and rival not in self.variants:
                raise InputError(f"the rival of a variant is another variant: {', '.join(self.variants)}")
            return self.variant_contest(text, rival)
        other = None if rival is None else self.read(rival, term, gapped, query)
        return self.contest(self.read(text, term, gapped, query), other)

    def trend(
        self,
        contest: BinomialCounts,
        over: str | None = None,
        by: str | Split | None = None,
        width: float | None = None,
    ) -> Trend:
        """`by` is a key, or "class", for a line for each value. `width` is that of the bins."""
        scale = self._scale(over)
        if width is not None and not POSITIVE.accepts(width):
            raise InputError(f"the width of a bin must be a number above 0, not {width!r}")
        has_data = scale.known & (contest.trials > 0)
        if not contest.hits[has_data].any():
            raise InputError(f"there are matches, but none in a tree with a number for {scale.key}")
        units = units_of(self._bank, scale)
        split = self._split(by, contest.trials * has_data) if isinstance(by, str) else by
        notes = [*scale.notes(self._bank), *units.notes, *contest.notes, *(split.notes if split else ())]
        return Trend(contest, scale, units, width or scale.step(), split, notes)

    def split_by_presence(self, feature: Feature) -> Split:
        names = np.where(self.evidence.present(feature), f"with {feature.spelling}", "without it")
        return Split(feature.spelling, names.astype(object))

    def rivals(self, feature: Feature) -> pd.DataFrame:
        """See `Rivals.of`. Only a fragment has any."""
        if not isinstance(feature, Fragment):
            raise InputError(
                "only a fragment in brackets has rivals to find. For a query, write the rival too"
            )
        return self._rivals(feature).copy()

    def published_rivals(self, feature: Feature, top: int | None) -> pd.DataFrame:
        if top is not None and not whole(1).accepts(top):
            raise InputError(f"top must be a whole number, 1 or more, not {top!r}")
        table = self.rivals(feature)[:top]
        spellings = [each.spelling for each in table["feature"]]
        return published(table).assign(fragment=spellings).rename(columns={"fragment": "rival"})

    def shares(self, contest: BinomialCounts, by: str = CLASS) -> pd.DataFrame:
        """A row for each class, or each value of a key, that has any data."""
        name, values = self._values(by)
        examples = pd.DataFrame({"value": values, "document": self._bank.groups})
        documents = {} if self._bank.groups is None else {"documents": ("document", "nunique")}
        table = contest.table(examples, ["value"], **documents)
        if name == CLASS:
            order = {label: place for place, label in enumerate(self.evidence.classes)}
            table = table.sort_values("value", key=lambda labels: labels.map(order), ignore_index=True)
        return table.rename(columns={"value": CLASS if name == CLASS else "value"})

    def _scale(self, over: str | None) -> Scale:
        if over is None:
            if not self.scales:
                raise InputError("a curve needs a number, such as a year, and no key of this study holds one")
            return next(iter(self.scales.values()))
        key = self._bank.sentence_metadata.resolve(str(over), "plot over")
        scale = self.scales.get(key) or Scale.of(self._bank, key)
        scale.check(list(self.scales))
        return scale

    def _values(self, by: str) -> tuple[str, np.ndarray]:
        """The key as the files spell it, and each example's value. Many numbers are cut into ranges."""
        if by == CLASS:
            return CLASS, np.array(self._bank.classes(), object)
        key = self._bank.sentence_metadata.resolve(by, "divide the data by")
        codes, names, _ = grouped_values(values_of(self._bank, key))
        return key, np.array(names, object)[codes]

    def _split(self, by: str, trials: np.ndarray) -> Split:
        key, values = self._values(by)
        sizes = Counter(pd.Series(trials).groupby(values).sum().to_dict())
        blank = sizes.pop("", 0)
        ranked = [value for value, size in sizes.most_common() if size]
        if not ranked:
            raise InputError(f"none of the data has a value of {key}")
        notes = []
        if blank:
            cases = f"{blank:,} of the {trials.sum():,} cases"
            notes.append(f"On no line, since they have no value of {key}: {cases}.")
        if left_out := ranked[MOST_LINES:]:
            notes.append(
                f"Only the {MOST_LINES} values with most data are drawn, and not {some_of(left_out)}."
            )
        return Split(key, np.where(np.isin(values, ranked[:MOST_LINES]), values, ""), tuple(notes))
