"""Every classifier and every figure of the evidence, with its heading and a sentence that explains it."""

from typing import NamedTuple

from tkcore.evidence.mined.confirmation import CONFIRMED, ERROR_RATE, SHORTLIST_LENGTH, TOO_RARE, UNCONFIRMED
from tkcore.evidence.mined.folding import OVERLAP


class Term(NamedTuple):
    title: str
    meaning: str


CLASSIFIERS = {
    "kernel": Term("Kernel SVM", "Weighs every possible fragment, but cannot show them."),
    "mlin": Term("MLin", "Only the strongest fragments, with the kernel SVM's own weights."),
    "lopt": Term("LOpt", "The same fragments, with their weights learnt afresh."),
    "bow": Term("Bag of words", "Words alone, with no syntax: a yardstick for the others."),
}

STATISTICS = {
    "trees": Term(
        "Trees", "How many of the class's trees match. A tree counts once, however often it matches."
    ),
    "documents": Term("Documents", "How many of the class's documents have a match."),
    "rate": Term(
        "Per 1,000", "Matching trees per 1,000 trees of the class, so that large and small classes compare."
    ),
    "log_ratio": Term(
        "Log ratio",
        "How much commoner the fragment is in this class than in all the others: 1 is twice as common, 2 is "
        "four times, 0 is no difference and −1 is half as common.",
    ),
    "interval": Term(
        "95% interval",
        "The log ratios that fit the data, widened when documents disagree; if it includes 0, "
        "the difference may be chance.",
    ),
    "log_likelihood": Term(
        "Log-likelihood",
        "The usual keyness score (G²) grows with the evidence for a difference; it takes every tree as "
        "independent, so one repetitive text can inflate it.",
    ),
    "dispersion": Term(
        "Dispersion",
        "Gries's DP: near 0 when the matches are spread evenly over the class's documents, and near 1 when "
        "one document has them all.",
    ),
}

WEIGHTS = {
    "weight": Term(
        "Kernel weight",
        "How far the fragment pushes the kernel model towards the class (+) or away from it (−).",
    ),
    "linear_weight": Term(
        "Linear weight", "The same in the linear model that is trained on the mined fragments."
    ),
    "frequency": Term(
        "Frequency", "How often it occurs in the support vectors, the training trees that the model rests on."
    ),
}

ORDERS = {
    "default": Term(
        "Steadiness and weight",
        "Large differences in rate that documents agree on come first; kernel weight breaks near-ties.",
    ),
    "weight": WEIGHTS["weight"],
    "linear_weight": Term(
        "Linear weight",
        "How far the fragment pushes the linear model that is trained on the mined fragments.",
    ),
    "keyness": Term("Keyness", "The log-likelihood (G²) of the difference in rates, in the training data."),
}

MARKS = {
    CONFIRMED: "It leans the same way in held-out data, by more than chance would explain.",
    UNCONFIRMED: "Held-out data did not settle it. It may still be true, and holding out more data can tell.",
    TOO_RARE: "Held-out data has too few matches or documents to confirm it, however they had fallen.",
}

METHODS = (
    "Fragments were ranked on the training data alone, by the standardised difference between documents' "
    "square-root rates in and outside the class, times the fifth root of the kernel weight. Where a class "
    "had enough documents, fragments found in fewer than three were left out. Nested fragments sharing at "
    f"least {OVERLAP:.0%} of their trees were folded together, and those that differ in one word grouped. "
    "Each fragment was tested, one-sided, on held-out data only, by Fisher's exact test on trees and, "
    "where there are documents, a permutation test on documents; the larger p-value was taken. The false "
    f"discovery rate over all classes was held to {ERROR_RATE:.0%} by the Benjamini-Hochberg procedure, with "
    f"four fifths of it spent on the first {SHORTLIST_LENGTH} entries for and against each class and one "
    "fifth on all other fragments."
)
