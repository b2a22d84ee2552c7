"""What a treebank holds, and what about it would mislead."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import asdict
from typing import Any

from tkcore.tasks.read_options import ReadOptions
from tkcore.trees.treebank import Treebank

_EXAMPLES = 100


def summarise(bank: Treebank, test: Treebank | None = None) -> dict[str, Any]:
    """Plain JSON. `duplicates` counts the trees that repeat an earlier one as the kernel sees them."""
    options = ReadOptions.from_dict(bank.options)
    repeats = _repeats(bank)
    summary: dict[str, Any] = {
        "trees": len(bank),
        "kind": bank.kind,
        "task": options.task,
        "tree": list(bank.tree_names),
        "label": options.label,
        "view": str(options.view),
        "classes": dict(sorted(Counter(bank.labels or ()).items())),
        "documents": len(set(bank.groups or ())),
        "class_documents": _class_documents(bank),
        "duplicates": sum(len(positions) - 1 for positions in repeats),
        "duplicates_across_classes": sum(len(_classes(bank, positions)) > 1 for positions in repeats),
        "most_repeated": [_describe(bank, positions) for positions in repeats[:_EXAMPLES]],
        "skipped": [asdict(skipped) for skipped in bank.skipped],
        "warnings": list(bank.warnings),
    }
    if test is not None:
        seen = set(_keys(bank))
        summary["test"] = {
            "trees": len(test),
            "classes": dict(sorted(Counter(test.labels or ()).items())),
            "shared_with_training": sum(key in seen for key in _keys(test)),
            "skipped": [asdict(skipped) for skipped in test.skipped],
            "warnings": list(test.warnings),
        }
    return summary


def _keys(bank: Treebank) -> Sequence[Hashable]:
    lines = list(map(str, bank.trees))
    return list(zip(lines, bank.other_trees, strict=True)) if bank.other_trees else lines


def _repeats(bank: Treebank) -> list[list[int]]:
    """The positions of each tree that occurs more than once, the commonest first."""
    positions = defaultdict(list)
    for position, key in enumerate(_keys(bank)):
        positions[key].append(position)
    return sorted((found for found in positions.values() if len(found) > 1), key=len, reverse=True)


def _classes(bank: Treebank, positions: list[int]) -> list[str]:
    return sorted({bank.labels[position] for position in positions}) if bank.labels else []


def _describe(bank: Treebank, positions: list[int]) -> dict[str, Any]:
    context = bank.contexts[positions[0]]
    return {
        "copies": len(positions),
        "classes": _classes(bank, positions),
        "sentence": " ".join(context.words),
        "file": context.file,
        "line": context.line,
    }


def _class_documents(bank: Treebank) -> dict[str, int]:
    if bank.labels is None or bank.groups is None:
        return {}
    return dict(
        sorted(Counter(label for label, _ in set(zip(bank.labels, bank.groups, strict=True))).items())
    )


def repetition_notes(summary: dict[str, Any]) -> list[str]:
    """The duplicates and the trees shared by training and test, in words."""
    notes = []
    if summary["duplicates"]:
        note = f"{summary['duplicates']:,} of the trees repeat an earlier one in this view. They are kept."
        if mixed := summary["duplicates_across_classes"]:
            note += f" The copies of {mixed:,} of them fall in different classes."
        notes.append(note)
    if shared := summary.get("test", {}).get("shared_with_training"):
        notes.append(
            f"{shared:,} of the {summary['test']['trees']:,} test trees are also in the training data, "
            "which can flatter the scores."
        )
    return notes
