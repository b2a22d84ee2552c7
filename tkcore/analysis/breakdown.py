"""Where a feature's matches come from: by any metadata key, by document, and whether one source has most."""

import re
from collections import Counter
from functools import cached_property

import numpy as np
import pandas as pd

from tkcore.analysis.findings.controls import grouped_values
from tkcore.common.jit import Flags
from tkcore.patterns.statistics import PER
from tkcore.reading.profile import Profile
from tkcore.reading.tables import values_of
from tkcore.reading.treebank import Treebank

_PERSON = re.compile("author|writer|speaker|scribe|translator", re.IGNORECASE)
_FEWEST_MATCHES = 5
_LONGEST_VALUE = 16
# A source that has most of the trees would have most of the matches of anything.
_MORE_THAN_ITS_SHARE = 0.2


class Breakdown:
    """`present` says which of the bank's examples match."""

    def __init__(self, bank: Treebank) -> None:
        self._bank = bank
        self._labels = np.array(bank.classes(), object)
        self._labelled = self._labels != ""

    @cached_property
    def keys(self) -> list[str]:
        """Those that vary and are not the class, the closest to it first. An id groups nothing."""
        profiles = Profile(self._bank).keys
        return [each.key for each in profiles if 2 * each.values <= len(self._bank)]

    @cached_property
    def keys_with_label(self) -> list[str]:
        """Also what the classes were made from, if that is finer: the years of periods, say."""
        label = self._bank.options.label
        is_finer = label in self._bank.sentence_metadata.keys and len(set(self._values(label or ""))) > len(
            set(self._labels)
        )
        return list(dict.fromkeys([*self.keys, *[label or ""] * is_finer]))

    @cached_property
    def titles(self) -> dict[str, str]:
        """Each key with its commonest values, since a name such as ID.3 says nothing."""
        titles = {}
        for key in self.keys_with_label:
            values = [
                value[:_LONGEST_VALUE] for value, _ in Counter(filter(None, self._values(key))).most_common(4)
            ]
            titles[key] = f"{key} ({', '.join(values[:3])}{' …' * (len(values) > 3)})"
        return titles

    def by_key(self, present: Flags, label: str, key: str) -> pd.DataFrame:
        """One row a value, or a range of numbers, with the matches and rates in the class and elsewhere."""
        codes, names, _ = grouped_values(
            self._values(self._bank.sentence_metadata.resolve(key, "break down by"))
        )
        table = pd.DataFrame({"value": names})
        inside = self._labels == label
        for side, chosen in (("", inside), ("other_", self._labelled & ~inside)):
            table[f"{side}trees"] = np.bincount(codes[chosen & present], minlength=len(names))
            table[f"of_{side}trees"] = np.bincount(codes[chosen], minlength=len(names))
            table[f"{side}rate"] = PER * table[f"{side}trees"] / table[f"of_{side}trees"]
        return table[table["of_trees"] + table["of_other_trees"] > 0].reset_index(drop=True)

    def by_document(self, present: Flags) -> pd.DataFrame:
        """One row for each document of each class. Empty without documents."""
        examples = pd.DataFrame({"class": self._labels, "document": self._bank.groups, "present": present})
        groups = examples[self._labelled].groupby(["class", "document"])["present"]
        table = groups.agg(trees="sum", of_trees="size").reset_index()
        return table.assign(rate=PER * table["trees"] / table["of_trees"])

    def dominance(self, present: Flags, label: str, against: bool) -> list[str]:
        """A sentence if one document, or else one writer or speaker, has most of the side's matches."""
        side = self._labelled & ((self._labels == label) != against)
        matches = int((side & present).sum())
        whose = f"outside {label}" if against else f"in {label}"
        for kind, values in self._sources.items() if matches >= _FEWEST_MATCHES else ():
            name, count = next(iter(pd.Series(values[side & present]).value_counts().items()))
            own_share = np.mean(values[side] == name)
            if name and count / matches > max(0.5, own_share + _MORE_THAN_ITS_SHARE):
                return [
                    f"One {kind}, {name}, supplies {count:,} of the {matches:,} matching trees {whose}, "
                    f"with {own_share:.0%} of the trees there."
                ]
        return []

    @cached_property
    def _sources(self) -> dict[str, np.ndarray]:
        bank = self._bank
        documents = {} if bank.groups is None else {"document": np.array(bank.groups, object)}
        people = filter(_PERSON.search, bank.sentence_metadata.own_keys)
        return documents | {key: self._values(key) for key in people}

    def _values(self, key: str) -> np.ndarray:
        return values_of(self._bank, key)
