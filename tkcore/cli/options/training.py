"""The flags of `tkcore train` that choose the model and how it is evaluated."""

import argparse
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tkcore.learning.training import TrainingOptions
    from tkcore.reading.treebank import Treebank


def add_training_options(parser: argparse.ArgumentParser) -> None:
    """A flag that is not given stays None, so that the library's own default stands."""
    _add_kernel_options(parser.add_argument_group("kernel").add_argument)
    learning = "-C, -j, -L, --linear-C and --linear-j take a number, or CLASS=NUMBER,CLASS=NUMBER,..."
    _add_learning_options(parser.add_argument_group("learning and mining", learning).add_argument)
    evaluation = parser.add_argument_group("evaluation")
    unseen = evaluation.add_mutually_exclusive_group().add_argument
    unseen("--test", nargs="+", metavar="PATH", help="score on these files, read as the others are")
    unseen("--holdout", type=float, metavar="SHARE", help="hold out this share (the default, with 0.25)")
    unseen("--folds", type=int, metavar="N", help="cross-validate in N folds")
    evaluation.add_argument("--by-tree", action="store_true", help="let a split part a document's trees")
    evaluation.add_argument("--seed", type=int, help="seed of every random choice (default: 0)")


def _add_kernel_options(add: Any) -> None:
    add(
        "--kernel",
        metavar="K",
        help="sst, pt, st, sst-leaves or lot, or a sum of NAME[:TREE[:WEIGHT]] such as sst+pt:2:0.5"
        " (default: sst for constituents, pt for dependencies)",
    )
    add("--lam", type=float, help="lambda: the lower, the less large fragments count (default: 0.4)")
    add("--mu", type=float, help="mu: the same for the nodes of partial trees (default: 0.4)")
    add("--gaps", choices=("skipped", "span"), help="how pt counts skipped children (default: skipped)")
    add(
        "--vector",
        choices=("auto", "none", "linear", "polynomial"),
        help="the kernel on flat features (default: linear if there are any)",
    )
    add("--vector-weight", type=float, metavar="W", help="its weight in the sum (default: 1)")
    add("--degree", type=int, metavar="N", help="the polynomial's degree (default: 3)")
    add("--skip-large-trees", action="store_true", help="leave out any tree that is too large for the kernel")


def _add_learning_options(add: Any) -> None:
    add("-C", type=per_class, help="the kernel SVM's cost of an error (default: 10, or 1 with --numeric)")
    add(
        "--epsilon",
        type=float,
        help="with --numeric: the error that is free, in standard deviations (default: 0.1)",
    )
    add("-j", type=per_class, help="how much more an error on the class itself costs (default: 1)")
    add("-L", type=per_class, help="keep fragments with at least 1/L of the top weight (default: 25)")
    add("--miner", metavar="M", help="exact (the default), greedy, full, size or number")
    add("--min-frequency", type=int, metavar="N", help="leave out rarer fragments (default: 3)")
    add("--top-k", type=int, metavar="N", help="keep each class's N heaviest fragments")
    add("--max-depth", type=int, metavar="N", help="levels that the size miner adds (default: 3)")
    add(
        "--max-width", type=int, metavar="N", help="nodes that size and number expand on a level (default: 2)"
    )
    add("--architecture", choices=("lopt", "mlin"), help="the model that predicts (default: lopt)")
    add("--sample", type=int, metavar="N", help="train on at most N trees of each document")
    add("--splits", type=int, metavar="S", help="train and mine in S parts, for large corpora (default: 1)")
    add("--features", choices=("weighted", "counts"), help="what LOpt learns from (default: weighted)")
    add("--linear-C", type=per_class, metavar="C", help="LOpt's cost of an error (default: chosen for you)")
    add("--linear-j", type=per_class, metavar="J", help="LOpt's j (default: 1)")
    add(
        "--tune",
        action="store_true",
        help="choose C, j and L for each class, without the test data; this replaces -C, -j, -L, --linear-C"
        " and --linear-j, and does not go with --folds",
    )


def per_class(text: str) -> float | dict[str, float]:
    try:
        if "=" not in text:
            return _number(text)
        # A class's name may hold commas, as in "Cause-Effect(e1,e2)", but a number cannot.
        first, *middle, last = text.split("=")
        pairs = [piece.split(",", 1) for piece in middle]
        names = [first, *(name for _, name in pairs)]
        return dict(zip(names, map(_number, [*(number for number, _ in pairs), last]), strict=True))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is neither a number nor CLASS=NUMBER,...") from None


def _number(text: str) -> float:
    return int(text) if text.isdecimal() else float(text)


def training_options(args: argparse.Namespace, bank: "Treebank") -> "TrainingOptions":
    from tkcore.learning.settings import OPTIONS
    from tkcore.learning.training import TrainingOptions

    given = _given(args, *OPTIONS, "holdout", "folds", "tune", "skip_large_trees", "sample")
    return TrainingOptions.of(bank, by_document=not args.by_tree, **given)


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}
