"""Where each sentence's class comes from.

A label is a column or metadata key, `folder`, `file`, `root`, or a pattern with one group, which may
start with `file:`, `id:` or `path:` to say what it is matched against.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from tkcore.common.errors import InputError
from tkcore.labels.table import LabelTable, file_stem
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree import Tree
from tkcore.trees.tree_sources import spread

BLANK_CATEGORY = "X"

_ROOT = re.compile(r"((?:\((?:ROOT|TOP|VROOT) )?\()([^() ]+)")
_CATEGORY = re.compile(r"(?<=\()[^() ]+")
_TARGETS: dict[str, Callable[[Sentence], str]] = {
    "file": lambda sentence: sentence.file.rpartition("/")[2],
    "id": lambda sentence: sentence.id or "",
    "path": lambda sentence: sentence.file,
}


def metadata_keys(sentences: Sequence[Sentence]) -> list[str]:
    return list(dict.fromkeys(key for sentence in sentences for key in sentence.metadata))


def resolve_label(sentences: Sequence[Sentence], label: str, table: LabelTable | None = None) -> str:
    """The label as `label_values` takes it: a key as the files spell it, a pattern with its target."""
    keys = list(table.columns) if table else metadata_keys(sentences)
    if key := _find_key(keys, label):
        return key
    if table:
        raise InputError(f"there is no column {label!r}. The columns are: {', '.join(keys)}", table.name)
    if label in ("folder", "file", "root"):
        return label
    if "(" not in label:
        choices = ", ".join([*keys[:30], "folder", "file", "root"])
        raise InputError(
            f"there is no column or metadata key {label!r} to take the label from. "
            f"Choose one of {choices}, or a pattern such as GUM_([a-z]+)_"
        )
    target, _, pattern = label.partition(":")
    candidates = [label] if target in _TARGETS and pattern else [f"{name}:{label}" for name in _TARGETS]

    sample = [*spread(sentences, 5000), *{sentence.file: sentence for sentence in sentences}.values()]

    def merit(candidate: str) -> tuple[bool, int]:
        found = list(filter(None, label_values(sample, candidate)))
        return len(set(found)) > 1, len(found)

    best = max(candidates, key=merit)
    if not merit(best)[1]:
        example = sentences[0].file + (f" or {sentences[0].id}" if sentences[0].id else "")
        raise InputError(f"the pattern {label} matches no file name or sentence id, such as {example}")
    return best


def _find_key(keys: Iterable[str], wanted: str) -> str | None:
    """`genre` also finds `Genre` and `meta::genre`."""
    alike = [key for key in keys if wanted.lower() in (key.lower(), key.lower().rpartition("::")[2])]
    return wanted if wanted in alike else next(iter(alike), None)


def label_values(
    sentences: Sequence[Sentence], label: str, table: LabelTable | None = None, tree: str = ""
) -> list[str]:
    """Each sentence's value, or "" if it has none. `tree` names the tree whose root is meant."""
    if table:
        return [table.look_up(sentence, label) for sentence in sentences]
    if any(label in sentence.metadata for sentence in sentences):
        # Files joined in one corpus may differ in the case of their headers.
        return [
            sentence.metadata.get(label)
            or sentence.metadata.get(_find_key(sentence.metadata, label) or label, "")
            for sentence in sentences
        ]
    if label == "root":
        return [_root_label(sentence, tree) for sentence in sentences]
    if label in ("file", "folder"):
        of_file = lru_cache(maxsize=None)(file_stem if label == "file" else _folder)
        return [of_file(sentence.file) for sentence in sentences]
    target, _, pattern = label.partition(":")
    if target not in _TARGETS:
        return [""] * len(sentences)
    return list(map(lru_cache(maxsize=16)(group_finder(pattern)), map(_TARGETS[target], sentences)))


def group_finder(pattern: str) -> Callable[[str], str]:
    """A function from a name to what the pattern's group matches in it, or to ""."""
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"the label pattern {pattern} is not a regular expression: {error}") from None
    if compiled.groups != 1:
        raise InputError(f"the label pattern {pattern} needs exactly one group in round brackets")
    return lambda name: (found[1] or "") if (found := compiled.search(name)) else ""


def _folder(file: str) -> str:
    return file.rpartition("/")[0].rpartition("/")[2]


def _tree(sentence: Sentence, name: str) -> str:
    return str(sentence.trees.get(name) or next(iter(sentence.trees.values()), ""))


def _root_label(sentence: Sentence, tree: str) -> str:
    found = _ROOT.match(_tree(sentence, tree))
    return found[2] if found else ""


def labels_every_node(sentences: Sequence[Sentence], tree: str = "") -> bool:
    """Whether every node has a class in place of a category, as in a sentiment treebank."""
    sample = spread(sentences, 300)
    categories = {label for sentence in sample for label in _CATEGORY.findall(_tree(sentence, tree))}
    categories -= {"ROOT", "TOP"}
    sentiment = re.compile(r"[-+]?\d+(\.\d+)?|(very.?)?(pos(itive)?|neg(ative)?|neu(tral)?)", re.IGNORECASE)
    if categories and all(map(sentiment.fullmatch, categories)):
        return True
    roots = {_root_label(sentence, tree) for sentence in sample}
    return len(roots) > 1 and categories <= roots


def without_label(tree: Tree, *, every_node: bool) -> Tree:
    """The tree with X where its class was written."""
    if every_node:
        return Tree.trusted(_CATEGORY.sub(BLANK_CATEGORY, str(tree)))
    return Tree.trusted(_ROOT.sub(rf"\1{BLANK_CATEGORY}", str(tree), count=1))
