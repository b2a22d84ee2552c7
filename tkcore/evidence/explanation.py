"""Why the linear model gives one tree its class, and which held-out trees it gets wrong."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from tkcore.common.runner import Runner
from tkcore.evidence.matches.concordance import tree_in_context
from tkcore.evidence.matches.matching import find_matches
from tkcore.fragments.feature import (
    Fragment,
    published,
)
from tkcore.kernels.kernel import KernelSum
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.labelled import examples_for
from tkcore.learning.linearise.fragment_model import FragmentModel
from tkcore.reading.treebank import Treebank
from tkcore.trees.brackets import parse_brackets

# A node is coloured when it carries this share of what the heaviest node carries.
_NOTICEABLE = 0.1


@dataclass(frozen=True, eq=False)
class Explanation:
    """`contributions`, largest first, add up with `bias` to `scores[label]`. `example` holds the one tree."""

    kernel: KernelSum
    example: Treebank
    scores: pd.Series
    predicted: str
    label: str
    contributions: pd.DataFrame
    bias: float

    def ledger(self) -> pd.DataFrame:
        """The contributions and the bias as one table, whose last column sums to the score."""
        bias = pd.DataFrame({"fragment": ["(starting score of the class)"], "contribution": [self.bias]})
        table = pd.concat([published(self.contributions), bias], ignore_index=True)
        return table[["fragment", "tree", "value", "weight", "contribution"]]

    def highlight(self, slot: int = 0, row: int | None = None) -> dict[int, Literal["for", "against"]]:
        """The nodes of one of the example's trees that speak for and against the class.

        Each fragment's contribution is shared among the nodes of its matches. `row` picks one fragment.
        """
        nodes = tree_in_context(self.example, 0, slot)[0].nodes()
        rows = self.contributions if row is None else self.contributions.iloc[[row]]
        carried: dict[int, float] = defaultdict(float)
        for feature, contribution in zip(rows["feature"], rows["contribution"], strict=True):
            if isinstance(feature, Fragment) and (term := self.kernel.terms[feature.term]).slot == slot:
                matches = find_matches(parse_brackets(feature.text)[0], nodes, term.name)
                covered = {node for match in matches.values() for node in match}
                for node in covered:
                    carried[node] += contribution / len(covered)
        least = _NOTICEABLE * max(map(abs, carried.values()), default=0)
        return {node: "for" if net > 0 else "against" for node, net in carried.items() if abs(net) > least}


def explain(
    experiment: Experiment, model: FragmentModel, example: Treebank, label: str | None
) -> Explanation:
    """Explain one tree's score for one class, by default the predicted one."""
    kernel, outcome = experiment.settings.kernel, experiment.outcome
    examples = examples_for(example, kernel)
    decisions = model.decide(examples, Runner(1))
    [predicted] = outcome.decode(outcome.predict(decisions))
    label = predicted if label is None else label
    number = outcome.number(label)
    scores = pd.Series(decisions[0], list(outcome.names))
    table = model.contributions(examples, number)
    return Explanation(kernel, example, scores, predicted, label, table, float(model.linear.bias[number]))


def held_out_predictions(experiment: Experiment) -> pd.DataFrame:
    """The position, true class and predicted class of each tree, as the model of its own fold sees it."""
    return pd.DataFrame(
        {
            "position": experiment.evaluated,
            "true": np.array(experiment.bank.labels, object)[experiment.evaluated],
            "predicted": experiment.predictions[experiment.settings.predictor],
        }
    )
