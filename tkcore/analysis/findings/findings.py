"""A treebank's findings, and the verdict on any pattern."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial
from typing import Any

import numpy as np
from scipy import sparse

from tkcore.analysis.findings import listing, notes
from tkcore.analysis.findings.candidates import CandidateSet, is_frequent, membership
from tkcore.analysis.findings.choices import ChoiceSet
from tkcore.analysis.findings.controlled_test import ControlledTest
from tkcore.analysis.findings.controls import Controls, controls_of
from tkcore.analysis.findings.counting.choices import shares_of
from tkcore.analysis.findings.counting.cost import cost
from tkcore.analysis.findings.counting.hypotheses import Hypotheses, find_hypotheses
from tkcore.analysis.findings.counting.matrices import rows_at
from tkcore.analysis.findings.definition import Definition
from tkcore.analysis.findings.heads import head_words, verb_labels, verb_part
from tkcore.analysis.findings.permutations.choosing import Labels, standard_ranks
from tkcore.analysis.findings.permutations.running import in_blocks
from tkcore.analysis.findings.population import Population, population_of
from tkcore.analysis.findings.results import (
    CHANCE,
    FINDING,
    GIVEN,
    HOLDS_ALONE,
    LIKELY,
    TOO_RARE,
    UNTESTED,
    WITHHELD,
    Design,
    Entry,
    Keys,
    Question,
    Verdict,
)
from tkcore.analysis.findings.shapes import Shapes
from tkcore.analysis.findings.shares import Shares
from tkcore.analysis.grammar.names import Names
from tkcore.common.errors import BudgetError
from tkcore.common.jit import Flags, Floats, Ints
from tkcore.common.runner import Runner
from tkcore.labels.outcomes import Classes, Outcome
from tkcore.patterns.choices.choice import Choice
from tkcore.patterns.counting.totals import PER
from tkcore.patterns.folding import find_frames
from tkcore.patterns.fragment import Fragment
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.pattern import Pattern
from tkcore.patterns.query import Query
from tkcore.reading.tables import numbered
from tkcore.reading.units.description import describe_units, unit_notes
from tkcore.reading.units.phrasing import Phrasing
from tkcore.trees.brackets import labels_of

_TESTS_REMEMBERED = 8
_SHARED_VERBS = 0.2
_COUNTING_SHARE = 0.7


class Findings:
    """The candidates of a treebank, and their test under each set of controls."""

    def __init__(self, matcher: Matcher, names: Names, outcome: Outcome, *, tests_known: bool = True) -> None:
        """`tests_known` makes the known constructions candidates. Without it they only give names."""
        self.matcher, self.names, self._tests_known = matcher, names, tests_known
        self._bank, self._outcome = matcher.bank, outcome
        self._hypotheses: Hypotheses | None = None
        self._tests: dict[Keys, ControlledTest] = {}
        self._controls = lru_cache(maxsize=_TESTS_REMEMBERED)(self._find_controls)
        self._heads = cache(partial(head_words, self._bank))

    @cached_property
    def population(self) -> Population:
        return population_of(self._bank, np.flatnonzero(self._classes < len(self._outcome)))

    @cached_property
    def definition(self) -> Definition:
        return Definition(self._bank)

    @property
    def candidates(self) -> CandidateSet:
        return self.hypotheses().candidates

    @property
    def choices(self) -> ChoiceSet:
        return self.hypotheses().choices

    def hypotheses(self, runner: Runner | None = None) -> Hypotheses:
        if self._hypotheses is None:
            runner = runner or Runner()
            if refusal := cost(self._bank, runner.n_jobs if runner.client is None else 1).refusal:
                raise BudgetError(refusal)
            known = list(self.names.known) * self._tests_known
            data = self.matcher, self.population, self.definition
            self._hypotheses = find_hypotheses(*data, known, runner)
        return self._hypotheses

    def is_tested(self, keys: Keys) -> bool:
        return keys in self._tests

    def test(self, keys: Keys, runner: Runner | None = None) -> ControlledTest:
        test, runner = self._tests.get(keys), runner or Runner()
        if test is None:
            # A small corpus would take longer to send than to test.
            runner = runner if self.matcher.is_large else replace(runner, client=None)
            share = 0 if self._hypotheses else _COUNTING_SHARE
            hypotheses = self.hypotheses(runner.part(0, share))
            held = self._held(keys)
            controls = [self._controls(each) for each in dict.fromkeys([held, keys])]
            which = self._name_the_verb & (held != keys)
            data = self.population, self._labels, controls, which.astype(int)
            testing = runner.part(share, 1, "Testing the fragments on every document")
            test = ControlledTest(hypotheses, self._shapes, *data, testing)
            self._tests = dict([*self._tests.items(), (keys, test)][-_TESTS_REMEMBERED:])
        return test

    def entries(self, question: Question) -> tuple[Entry, ...]:
        label, keys, against, words, likely = question
        entries = self.test(keys).entries(self._outcome.number(label), against, words, likely)
        self.matcher.sample.look_for([self._shapes.pattern(entry.shown) for entry in entries])
        if not words:
            return tuple(sorted(self._in_frames(entries), key=self._part_of_list))
        return tuple(self._entry([each])._replace(title=self._shapes.title(each.shown)) for each in entries)

    def verdicts(
        self,
        label: str,
        patterns: Sequence[Pattern],
        presence: sparse.csc_array,
        keys: Keys,
        selected: Collection[Pattern],
        are_rarer: Flags,
    ) -> list[Verdict]:
        """For patterns with their presence in the bank's trees, and whether they `are_rarer` in the class.

        One that is no candidate is not tested if the labels `selected` it, and otherwise is tested alone.
        So is a user's query, always: its test must not depend on whether some candidate has the same trees.
        """
        test, number = self.test(keys), self._outcome.number(label)
        presence = rows_at(presence, self.population.positions)
        frequent = is_frequent(presence, self.population, self.candidates.least)
        columns = self.hypotheses().counts.column_of(presence)
        tested = [column for column in columns if column is not None]
        figures = zip(*test.judge(number, np.array(tested, int)), strict=True)
        judged: dict[int | None, Any] = dict(zip(tested, figures, strict=True))
        verdicts = []
        for place, (pattern, column) in enumerate(zip(patterns, columns, strict=True)):
            untested = (UNTESTED if frequent[place] else TOO_RARE) * (column is None and pattern in selected)
            withheld = WITHHELD * self.population.design.is_withheld
            if status := withheld or GIVEN * self.definition.gives(pattern) or untested:
                verdicts.append(Verdict(status, bool(are_rarer[place]), np.nan, np.nan))
                continue
            if isinstance(pattern, Choice):
                verdicts.append(self._choice_verdict(test, number, pattern))
                continue
            if column is None or (
                isinstance(pattern, Query) and not (self._tests_known and pattern in self.names.known)
            ):
                alone = presence[:, [place]]
                statistic, p, passed = test.judge_alone(number, alone, self._has_one_verb(alone)[0])
                status = HOLDS_ALONE if passed else CHANCE
            else:
                statistic, p, passed, is_likely = judged[column]
                status = FINDING if passed else LIKELY if is_likely else CHANCE
            verdicts.append(Verdict(status, bool(statistic < 0), float(p), float(statistic)))
        return verdicts

    def adjusted(self, label: str, presence: sparse.csc_array, keys: Keys) -> dict[str, Floats]:
        """Mantel and Haenszel's ratio between like examples, and the two rates that it is the ratio of."""
        inside = self._labels.y == self._outcome.number(label)
        presence = rows_at(presence, self.population.positions)
        figures = {
            each: np.array(self._controls(each).adjusted(presence, inside))
            for each in {self._held(keys), keys}
        }
        ratios, own, other = np.where(self._has_one_verb(presence), figures[keys], figures[self._held(keys)])
        return {"adjusted_log_ratio": ratios, "adjusted_rate": PER * own, "adjusted_other_rate": PER * other}

    def shares(self, label: str, choices: Sequence[Choice], keys: Keys) -> dict[str, Floats]:
        """The shares of choices in the class and elsewhere, as they are and between like examples."""
        inside = self._labels.y == self._outcome.number(label)
        is_absent = [each.terms.is_absent for each in choices]
        held = [each.opposite if absent else each for each, absent in zip(choices, is_absent, strict=True)]
        sides = self._shares_of(held).by_side(inside, self._controls(keys).cells, np.array(is_absent))
        names = "share", "other_share", "places", "other_places", "adjusted_share", "adjusted_other_share"
        return dict(zip(names, np.vstack([*sides.plain(), sides.compared()]), strict=True))

    def _shares_passed(self, keys: Keys) -> dict[str, float]:
        """For each tier, the share of all the tests in it or a better one."""
        test, columns = self.test(keys), np.arange(len(self.candidates.firsts) + len(self.choices))
        judged = [test.judge(number, columns) for number in range(len(self._outcome))]
        least = 1 / max(len(columns), 1)
        tiers = {
            FINDING: [each.passed for each in judged],
            LIKELY: [each.passed | each.likely for each in judged],
        }
        return {tier: max(float(np.sum(flags)) * least / len(flags), least) for tier, flags in tiers.items()}

    def design(self, keys: Keys) -> Design:
        test = self.test(keys)
        return Design(
            candidates=len(self.candidates.patterns),
            least=self.candidates.least,
            sample=len(self.hypotheses().sampled) if self.matcher.is_large else None,
            choices=len(self.choices),
            known=sum(isinstance(each, Query) for each in self.candidates.patterns),
            shuffled_unit=self.population.design.what_is_shuffled,
            shuffles=len(test.max_t.largest) - 1,
            shares_passed=self._shares_passed(keys),
            witnesses=self._witnesses,
            is_withheld=self.population.design.is_withheld,
            verb=self._verb if self._held(keys) != keys else None,
        )

    @cached_property
    def phrasing(self) -> Phrasing:
        return Phrasing.of(self._bank)

    def notes(self, question: Question) -> list[str]:
        label, keys, against, *_ = question
        number, test = self._outcome.number(label), self.test(keys)
        inside = self._labels.y == number
        phrasing = self.phrasing
        found = list(self._design_notes)
        if self.population.design.is_withheld:
            return found
        if self._verb is not None and self._verb not in keys:
            found.append("Findings that do not name the verb compare cases that have the same verb.")
        found += notes.length_note(self.population, inside, phrasing.where(label), test.controls)
        found += notes.candidate_notes(self.candidates, test.controls, self.matcher.is_large)
        if not self.candidates.patterns:
            found.append(notes.why_no_candidates(self._bank.trees, self.candidates))
        elif not any(test.entries(number, against, words, False) for words in (False, True)):
            found.append(
                notes.why_no_change(self.population, test, phrasing)
                if self._bank.numeric
                else notes.why_empty(self.population, inside, number, label, test, phrasing)
            )
        return found

    @cached_property
    def _design_notes(self) -> list[str]:
        is_verb_free = self._verb is None and verb_part(self._bank) is not None
        return unit_notes(self._bank, self.population.design) + notes.variant_notes(
            self.definition, is_verb_free
        )

    @cached_property
    def _witnesses(self) -> str:
        return describe_units(self._bank, self.population.design)

    @cached_property
    def _classes(self) -> Ints:
        return Classes(self._outcome.names).encode(self._bank.classes())

    @cached_property
    def _labels(self) -> Labels:
        positions = self.population.positions
        ranks = standard_ranks(np.array(self._bank.labels)[positions]) if self._bank.numeric else None
        return Labels(self._classes[positions], len(self._outcome), ranks)

    @cached_property
    def _shapes(self) -> Shapes:
        diagrams = {query: each.diagram for query, each in self.names.known.items()}
        return Shapes(self.candidates, self.matcher.sample, self.choices, diagrams)

    @cached_property
    def _verb(self) -> str | None:
        """The part that is held constant unasked, since a verb's own preference would pass for syntax.

        It cannot be where the variants hardly share a verb, as with "shall" against "will".
        """
        if (verb := verb_part(self._bank)) is None:
            return None
        verbs, y = numbered(self._heads(verb)), self._classes
        shared = (
            np.isin(verbs[y == number], verbs[y != number]).mean() for number in range(len(self._outcome))
        )
        return verb if max(shared) >= _SHARED_VERBS else None

    def _held(self, keys: Keys) -> Keys:
        """The controls of a pattern that does not name the verb."""
        return keys if self._verb is None or self._verb in keys else (*keys, self._verb)

    @cached_property
    def _verbs(self) -> sparse.csr_array:
        return membership(numbered(self._heads(self._verb)[self.population.positions]))

    def _has_one_verb(self, presence: sparse.csc_array) -> Flags:
        if self._verb is None:
            return np.zeros(presence.shape[1], bool)
        return np.diff(sparse.csc_array(self._verbs @ presence).indptr) == 1

    @cached_property
    def _name_the_verb(self) -> Flags:
        """Whether each column has one verb, and a candidate that shows it. An idiom's object need not."""
        candidates, _, counts, _ = self.hypotheses()
        names = np.zeros(len(counts.sizes), bool)
        if self._verb is not None:
            for columns in in_blocks(np.arange(len(names)), counts.sizes):
                names[columns] = self._has_one_verb(counts.presence(columns))
            words = verb_labels(self._bank, self._verb)
            shows = [not words.isdisjoint(labels_of(each.text)) for each in candidates.patterns]
            names &= np.bincount(candidates.columns, shows, len(names)) > 0
        return names

    def _shares_of(self, choices: Sequence[Choice]) -> Shares:
        """Of the tested examples. A candidate comes by the side that has its property; others are matched."""
        columns = list(map(self.choices.column_of, choices))
        if None in columns:
            return shares_of(self.matcher, choices).of_examples(self.population.positions)
        return self.hypotheses().counts.shares(np.array(columns))

    def _choice_verdict(self, test: ControlledTest, number: int, choice: Choice) -> Verdict:
        if (column := self.choices.column_of(choice)) is None:
            statistic, p, passed = test.judge_alone(number, self._shares_of([choice]))
            status = HOLDS_ALONE if passed else CHANCE
        else:
            [statistic], [p], [passed], [is_likely] = test.judge(
                number, np.array([test.first_choice + column])
            )
            statistic *= -1 if choice.terms.is_absent else 1
            status = FINDING if passed else LIKELY if is_likely else CHANCE
        return Verdict(status, bool(statistic < 0), float(p), float(statistic))

    def _part_of_list(self, entry: Entry) -> tuple[bool, bool]:
        """Syntax comes first, then the endings of words, and last what stands apart."""
        pattern = entry.pattern
        [examples] = self.matcher.sample.trees_with([pattern])
        is_apart = self.names.apart.topic(pattern, entry.words, examples) is not None
        return is_apart, isinstance(pattern, Choice) and pattern.is_ending

    def _find_controls(self, keys: Keys) -> Controls:
        return controls_of(self._bank, self.population, keys)

    def _in_frames(self, entries: list[listing.Place]) -> list[Entry]:
        """Entries that differ in one word become one, in the place of the best and led by the commonest."""
        patterns = [self._shapes.pattern(entry.shown) for entry in entries]
        choices = {
            place: self.matcher.vocabulary.frames(pattern.text, self._shapes.words(entry.shown))
            for place, (pattern, entry) in enumerate(zip(patterns, entries, strict=True))
            if isinstance(pattern, Fragment)
        }
        frames = find_frames(choices, [pattern.batch for pattern in patterns])
        joined = {place for frame in frames.values() for place in frame.fillers}
        trees = self.candidates.trees
        rows = []
        for place, entry in enumerate(entries):
            if frame := frames.get(place):
                members = sorted(frame.fillers, key=lambda each: -trees[entries[each].shown])
                fillers = tuple(frame.fillers[each] for each in members)
                whole = self._entry([entries[each] for each in members])
                rows.append(whole._replace(frame=frame.text, fillers=fillers))
            elif place not in joined:
                rows.append(self._entry([entry]))
        return rows

    def _entry(self, entries: list[listing.Place]) -> Entry:
        shown, *others = (entry.shown for entry in entries)
        under = [*others, *(each for entry in entries for each in entry.under)]
        folded = tuple(map(self._shapes.pattern, under))
        return Entry(self._shapes.pattern(shown), self._shapes.words(shown), folded=folded)
