"""Why the linear model gives one tree its class, and which held-out trees it gets wrong."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from tkcore.evidence.matches.concordance import tree_in_context
from tkcore.evidence.matches.matching import find_matches
from tkcore.fragments.mining import FLAT
from tkcore.learning.experiments.experiment import Experiment
from tkcore.trees.brackets import parse_brackets
from tkcore.trees.treebank import Treebank

# A node is coloured when it carries this share of what the heaviest node carries.
_NOTICEABLE = 0.1


@dataclass(frozen=True, eq=False)
class Explanation:
    """`contributions`, largest first, add up with `bias` to `scores[label]`. `example` holds the one tree."""

    experiment: Experiment
    example: Treebank
    scores: pd.Series
    predicted: str
    label: str
    contributions: pd.DataFrame
    bias: float

    def ledger(self) -> pd.DataFrame:
        """The contributions and the bias as one table, whose last column sums to the score."""
        bias = pd.DataFrame({"fragment": ["(starting score of the class)"], "contribution": [self.bias]})
        table = pd.concat([self.contributions, bias], ignore_index=True)
        return table[["fragment", "tree", "value", "weight", "contribution"]]

    def highlight(self, which: int = 0, row: int | None = None) -> dict[int, Literal["for", "against"]]:
        """The nodes of one of the example's trees that speak for and against the class.

        Each fragment's contribution is shared among the nodes of its matches. `row` picks one fragment.
        """
        terms = self.experiment.settings.kernel_sum.terms
        nodes = tree_in_context(self.example, 0, which)[0].nodes()
        rows = self.contributions if row is None else self.contributions.iloc[[row]]
        carried: dict[int, float] = defaultdict(float)
        for fragment, term, contribution in zip(
            rows["fragment"], rows["tree"], rows["contribution"], strict=True
        ):
            if term != FLAT and terms[term].tree == which:
                matches = find_matches(parse_brackets(fragment)[0], nodes, terms[term].name)
                covered = {node for match in matches.values() for node in match}
                for node in covered:
                    carried[node] += contribution / len(covered)
        least = _NOTICEABLE * max(map(abs, carried.values()), default=0)
        return {node: "for" if net > 0 else "against" for node, net in carried.items() if abs(net) > least}


def explain(experiment: Experiment, bank: Treebank, position: int, label: str | None = None) -> Explanation:
    """Explain the score of one class, by default the predicted one."""
    example = bank.take([position])
    scores = pd.Series(experiment.decision_function(example)[0], experiment.classes)
    predicted = experiment.predict(example)[0]
    label = predicted if label is None else label
    table, bias = experiment.contributions(example, 0, label)
    return Explanation(experiment, example, scores, predicted, label, table, float(bias))


def held_out_predictions(experiment: Experiment) -> pd.DataFrame:
    """The position, true class and predicted class of each tree that the explained model never saw.

    With cross-validation that is the first fold: the other folds' models are not kept.
    """
    labels = np.array(experiment.bank.labels, object)
    table = pd.DataFrame(
        {
            "position": experiment.evaluated,
            "true": labels[experiment.evaluated],
            "predicted": experiment.predictions[experiment.settings.predictor],
        }
    )
    return table[table["position"].isin(experiment.test)].reset_index(drop=True)
