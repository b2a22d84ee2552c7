"""A table of sentences as members of an archive: its arrays as they are, and their dictionaries."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tkcore.common.errors import InputError
from tkcore.studies.storage.archive import Members
from tkcore.trees.brackets import labels_of
from tkcore.trees.columns import Column, Ints, Lists
from tkcore.trees.table import PARTS, RARE, Sentences, read_rare

TEXTS = "sentences/texts.json.gz"
_EMPTY = Sentences.of([])


def dump_sentences(sentences: Sentences) -> dict[str, Any]:
    """The members by name. They hold nothing of the corpus's other sentences, not even a word."""
    own, texts = Sentences.joined([sentences]), {}
    members: dict[str, Any] = {}
    for part in PARTS:
        lists: Lists = getattr(own, part)
        for name, field in {"size": lists.size, **lists.fields}.items():
            if isinstance(field, Column):
                texts[f"{part}-{name}"], field = field.texts.tolist(), field.codes
            members[f"sentences/{part}-{name}.npy.gz"] = field.astype(
                np.min_scalar_type(field.max(initial=0))
            )
    return members | {TEXTS: texts}


def load_sentences(archive: Members, folder: str) -> Sentences:
    texts = archive.value(folder + TEXTS)

    def numbers(name: str, count: int | None, limit: int = 1 << 31) -> Ints:
        array: Ints = archive.value(f"{folder}sentences/{name}.npy.gz")
        is_list = array.dtype.kind == "u" and array.ndim == 1 and count in (None, len(array))
        _require(is_list and (array < limit).all(), f"the array {name} does not fit the others")
        return array

    def field(name: str, count: int, like: Any) -> Column | Ints:
        if not isinstance(like, Column):
            return numbers(name, count).astype(np.int32)
        _require(set(map(type, texts[name])) <= {str}, f"an entry of {name} is not text")
        return Column(np.fromiter(texts[name], object), numbers(name, count, len(texts[name])))

    parts: list[Lists] = []
    for part in PARTS:
        sizes = numbers(f"{part}-size", len(parts[0].size) if parts else None)
        likes: Mapping[str, Any] = getattr(_EMPTY, part).fields
        fields = {name: field(f"{part}-{name}", int(sizes.sum()), like) for name, like in likes.items()}
        parts.append(Lists.of(sizes, **fields))
    table = Sentences(*parts)
    _require((table.entries.size == 1).all(), "a sentence has no place in a file, or several")
    _require(_are_trees(table.nodes), "one of its trees is not well formed")
    _require(_are_parses(table.words), "a sentence's words and heads do not agree")
    for name in RARE:
        for text in filter(None, table.entries[name].texts):
            read_rare(name, text)
    return table


def _require(holds: Any, fault: str) -> None:
    if not holds:
        raise InputError(fault)


def _are_trees(nodes: Lists) -> bool:
    depth, sources, labels = nodes["depth"], nodes["source"].codes, nodes["label"].texts.tolist()
    starts_at_root = not depth[nodes.start[nodes.size > 0]].any()
    goes_on = (np.diff(depth) <= 1) & ((sources[1:] == sources[:-1]) | (depth[1:] == 0))
    return starts_at_root and bool(goes_on.all()) and labels_of(" ".join(labels)) == labels


def _are_parses(words: Lists) -> bool:
    """Each round doubles how far up a word has looked. Without a cycle, all end above the root."""
    heads, owners = words["heads"], words.owners()
    if (heads > words.size[owners]).any():
        return False
    above = np.append(np.where(heads > 0, words.start[owners] + heads - 1, len(heads)), len(heads))
    for _ in range(int(words.size.max(initial=0)).bit_length()):
        above = above[above]
    return bool((above == len(heads)).all())
