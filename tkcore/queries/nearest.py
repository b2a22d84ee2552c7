"""The labels that exist and are most like one that does not."""

from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher

_LEAST_LIKENESS = 0.6
_LONGEST_COMPARED = 60


def nearest_labels(wanted: str, labels: Iterable[str] | Mapping[str, int], count: int = 3) -> list[str]:
    """The best first. A mapping gives frequencies, which settle ties.

    The same letters in another case come first, then `NP-SBJ` for `NP` or `went-go` for `go`, then labels
    that start with the wanted one, then similar spellings.
    """
    folded = wanted.casefold()[:_LONGEST_COMPARED]
    comparer = SequenceMatcher(b=folded, autojunk=False)
    ranked = []
    for label, frequency in Counter(labels).items():
        if label != wanted and folded and (distance := _distance(folded, label.casefold(), comparer)):
            ranked.append((distance, -frequency, label))
    return [label for _, _, label in sorted(ranked)[:count]]


def _distance(wanted: str, label: str, comparer: SequenceMatcher[str]) -> float | None:
    if label == wanted:
        return 1
    if label.startswith((wanted + "-", wanted + ":")) or label.endswith("-" + wanted):
        return 2
    if label.startswith(wanted):
        return 3 + (len(label) - len(wanted)) / len(label) / 2
    # A misspelt word is nearer to the form in `form-lemma` than to the whole.
    likeness = 0.0
    for piece in {label, label.partition("-")[0]}:
        comparer.set_seq1(piece[:_LONGEST_COMPARED])
        if comparer.real_quick_ratio() >= _LEAST_LIKENESS and comparer.quick_ratio() >= _LEAST_LIKENESS:
            likeness = max(likeness, comparer.ratio() * (1.0 if piece == label else 0.95))
    return 5 - likeness if likeness >= _LEAST_LIKENESS else None


def nearest_sentence(nearest: list[str]) -> str:
    """To add after another sentence. Empty if nothing is near."""
    if not nearest:
        return ""
    *others, last = (f"“{label}”" for label in nearest)
    return f" The nearest are {', '.join(others)} and {last}." if others else f" The nearest is {last}."
