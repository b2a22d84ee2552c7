"""The bag-of-words baseline: a linear SVM on the words that the trees show, with no syntax."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from tkcore.common.jit import Ints, owners
from tkcore.common.progress import Progress
from tkcore.common.runner import Runner
from tkcore.common.sparse_rows import to_length
from tkcore.learning.folds import Fold
from tkcore.learning.labelled import Labelled
from tkcore.learning.svm.linear import COSTS, choose_cost, fit_linear
from tkcore.reading.treebank import Treebank
from tkcore.trees.tokenise import tokenise

_CHUNK = 20_000


def bag_of_words(bank: Treebank, progress: Progress) -> sparse.csr_matrix:
    """Which lower-cased words each tree has, scaled to unit length."""
    vocabulary: dict[str, int] = {}
    rows, columns = [], []
    for start in progress.track(range(0, len(bank), _CHUNK)):
        chunk = slice(start, start + _CHUNK)
        nodes, labels = tokenise([str(tree) for tree in bank.trees[chunk]], bank.ids[chunk])
        is_word = nodes.size == 1
        if bank.kind == "dependency":  # Here words may be inner nodes, and leaves may be tags.
            for first, stop, context in zip(
                nodes.tree_start, nodes.tree_start[1:], bank.contexts[chunk], strict=False
            ):
                if context.word_nodes is not None:
                    is_word[first:stop] = False
                    is_word[[first + node for node in context.word_nodes if node >= 0]] = True
        numbers = np.array(
            [vocabulary.setdefault(label.lower(), len(vocabulary)) for label in labels], np.int32
        )
        rows.append(start + owners(nodes.tree_start)[is_word])
        columns.append(numbers[nodes.label[is_word]])
    cells = (np.concatenate(rows), np.concatenate(columns))
    present = sparse.csr_matrix((np.ones(len(cells[0]), bool), cells), shape=(len(bank), len(vocabulary)))
    return to_length(present.astype(np.float32))


def predict_from_words(
    bank: Treebank, data: Labelled, folds: Sequence[Fold], seed: int, runner: Runner
) -> list[Ints]:
    """For each fold, what is predicted of its test examples."""
    matrix, ones = bag_of_words(bank, runner.progress.part(0, 0.2)), np.ones(len(data.outcome))
    predicted = []
    for (train, test), stage in zip(folds, runner.part(0.2, 1).equal_parts(len(folds)), strict=True):
        cost = choose_cost(matrix[train], data.take(train), ones, COSTS, seed, stage)
        model = fit_linear(matrix, data, train, cost * ones, ones, stage.muted())
        predicted.append(data.outcome.predict(model.decide(matrix[test])))
    return predicted
