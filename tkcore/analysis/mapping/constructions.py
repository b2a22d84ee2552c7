"""What a map is made from: the documents, and the matches of the constructions that are spread over them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.candidates import find_candidates
from tkcore.analysis.findings.counting.matrices import Groups
from tkcore.analysis.findings.definition import Definition
from tkcore.analysis.findings.population import Population
from tkcore.analysis.findings.shapes import Shapes
from tkcore.common.jit import Ints
from tkcore.common.runner import Runner
from tkcore.labels.documents import short_names
from tkcore.patterns.fragment import Fragment
from tkcore.patterns.matcher import Matcher
from tkcore.reading.tables import numbered
from tkcore.reading.treebank import Treebank
from tkcore.reading.units.independence import DOCUMENT, Units, kinds_of_group, text_names
from tkcore.reading.units.outcome import Values

# The sentences in which the constructions are chosen. They are then counted in all.
SAMPLE, _OF_A_DOCUMENT = 20_000, 60
# Rarer constructions add noise, and more of it to short texts.
_MOST_CONSTRUCTIONS, _LEAST_SPREAD = 3000, 0.1


def document_names(bank: Treebank) -> np.ndarray:
    """Each sentence's text. A test's witnesses may be authors, who are points only if the user says so."""
    are_texts = bank.groups and kinds_of_group(bank)[DOCUMENT] == len(set(bank.groups))
    if bank.groups and (are_texts or bank.options.document):
        return np.array(bank.groups, object)
    if (texts := text_names(bank, Values.of(None, len(bank), False))) is not None:
        return texts
    files = bank.sentence_metadata.files
    short = short_names(set(files))
    return np.array([short[files[row]] for row in bank.sentence_rows], object)


def common_constructions(matcher: Matcher, documents: Ints, runner: Runner) -> list[Fragment]:
    """The commonest that are spread over the documents. Of those in the same trees, the smallest is taken."""
    if len(documents) > SAMPLE:
        positions = _sampled(documents)
        matcher, documents = matcher.part(positions), numbered(documents[positions])
    bank = matcher.bank
    nothing = np.zeros(len(bank), np.int64)
    units = Units(DOCUMENT, documents, documents, nothing)
    population = Population(np.arange(len(bank)), documents, nothing, np.array(bank.lengths()), units, False)
    candidates = find_candidates(matcher, population, Definition(bank), (), runner.progress)
    shapes, members = Shapes(candidates, matcher), defaultdict(list)
    for number, column in enumerate(candidates.columns.tolist()):
        if isinstance(candidates.patterns[number], Fragment):
            members[column].append(number)
    trees = candidates.trees[candidates.firsts]
    spread = candidates.counted.measured(candidates.rows, Groups.of(documents).spread)[candidates.firsts]
    # In a corpus of very short texts, even the commonest construction is in few of them.
    is_spread = spread >= _LEAST_SPREAD * spread.max(initial=0)
    smallest = (
        min(constructions, key=shapes.cost)
        for column in np.argsort(-trees, kind="stable").tolist()
        if is_spread[column]
        and (constructions := [each for each in members[column] if shapes.kind(each) == "construction"])
    )
    chosen = islice(smallest, _MOST_CONSTRUCTIONS)
    return [pattern for each in chosen if isinstance(pattern := candidates.patterns[each], Fragment)]


def _sampled(documents: Ints) -> Ints:
    """Much of some documents, and not a little of all, since their spread decides among the constructions."""
    chance, count = np.random.default_rng(0), int(documents.max()) + 1
    order = np.lexsort((chance.random(len(documents)), chance.permutation(count)[documents]))
    places = pd.Series(order).groupby(documents[order]).cumcount().to_numpy()
    return np.sort(order[places < max(_OF_A_DOCUMENT, SAMPLE // count)][:SAMPLE])


def counted(matcher: Matcher, patterns: Sequence[Fragment]) -> sparse.csr_array:
    """Sentences by patterns. It counts every match, where `Matcher.presence` stops at the first."""
    blocks, order = [sparse.csr_array((len(matcher.bank), 0))], []
    for batch in dict.fromkeys(each.batch for each in patterns):
        columns = [column for column, each in enumerate(patterns) if each.batch == batch]
        first = patterns[columns[0]]
        blocks.append(
            first.index([patterns[column].text for column in columns]).count(matcher.forest(first.layer))
        )
        order += columns
    return sparse.csr_array(sparse.hstack(blocks, "csr"), dtype=np.float32)[:, np.argsort(order)]
