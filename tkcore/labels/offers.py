"""Find what could serve as a corpus's label, and guess when none is named."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from tkcore.labels.classes import number_in
from tkcore.labels.keys import group_finder, label_values, labels_every_node, metadata_keys, resolve_label
from tkcore.labels.table import LabelTable, file_stem
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree_sources import spread

LABEL_KEYS = ("label", "class", "labels", "category", "target", "coarse", "gold", "y")

_MOST_CLASSES = 100
_MOST_CLASS_FILES = 30
_LONGEST_NAME = 60
_FIELDS = 5
_SPLIT_NAMES = re.compile(r"(?<![a-z])(train(ing)?|test(ing)?|dev(el)?|val(id(ation)?)?)(?![a-z])|[\d\W_]")
_BOOKKEEPING = re.compile(r"(.*[\W_])?id|(new)?doc(ument)?|newpar.*|text|code", re.IGNORECASE)
_YEAR = re.compile(r"1\d{3}|20\d\d|[5-9]\d\d")


@dataclass(frozen=True)
class LabelSource:
    """`label` is what `read` takes, and `classes` counts the trees, largest class first.

    `by_document` says that the classes are made of whole documents, as genres and periods are.
    """

    label: str
    title: str
    classes: dict[str, int]
    by_document: bool

    @property
    def numeric(self) -> bool:
        return all(number_in(name) is not None for name in self.classes)


def guess_label(sentences: Sequence[Sentence], table: LabelTable | None = None, tree: str = "") -> str | None:
    """A column named like a label, a sentiment, the folders, a few files, or a column of few values."""
    keys = list(table.columns) if table else metadata_keys(sentences)
    by_name = {key.lower().rpartition("::")[2]: key for key in reversed(keys)}
    if named := next((by_name[name] for name in LABEL_KEYS if name in by_name), None):
        return named
    if not table:
        if labels_every_node(sentences, tree):
            return "root"
        one_per_file = list({sentence.file: sentence for sentence in sentences}.values())
        if _names_classes(label_values(one_per_file, "folder")):
            return "folder"
        if "genre" in by_name and len(set(label_values(sentences, by_name["genre"]))) > 1:
            return by_name["genre"]
        if _files_are_classes(label_values(one_per_file, "file")):
            return "file"
    for key in filterfalse(_BOOKKEEPING.fullmatch, keys):
        counts = Counter(label_values(sentences, key, table))
        is_split = not _names_classes(list(counts)) and not all(map(str.isdigit, counts))
        if "" not in counts and _are_classes(counts) and not is_split:
            return key
    return keys[0] if table else None


def _files_are_classes(names: list[str]) -> bool:
    """Files whose names sort them into groups, as in GUM_news_nasa, are documents instead."""
    grouped = len(names) > 3 and any(_field_patterns(names, any_number=True))
    return len(names) <= _MOST_CLASS_FILES and _names_classes(names) and not grouped


def _names_classes(names: list[str]) -> bool:
    """Names that differ only in numbers, or in `train` and `test`, are parts of a corpus."""
    return all(names) and len({_SPLIT_NAMES.sub("", name.lower()) for name in names}) > 1


def _are_classes(counts: Counter[str]) -> bool:
    few = 2 <= len(counts) <= min(_MOST_CLASSES, counts.total() / 2)
    return few and max(map(len, counts)) <= _LONGEST_NAME


def find_label_sources(
    sentences: Sequence[Sentence], table: LabelTable | None = None, tree: str = ""
) -> list[LabelSource]:
    """The sources that part the sentences into classes, the likeliest first."""
    guess = guess_label(sentences, table, tree)
    documents = [sentence.document or sentence.file for sentence in sentences]
    sources = []
    seen: dict[int, list[list[str]]] = defaultdict(list)
    for label, title in _candidates(sentences, table):
        values = label_values(sentences, label, table, tree)
        source = _source(label, title, values, documents)
        counts = Counter(source.classes)
        if not (label == guess or _are_classes(counts) or (len(counts) > 1 and source.numeric)):
            continue
        if title.startswith("Part of"):
            if any(_group_alike(values, other) for other in seen[len(counts)]):
                continue
            seen[len(counts)].append(values)
        sources.append(source)
    return sorted(sources, key=lambda source: source.label != guess)


def _group_alike(first: list[str], second: list[str]) -> bool:
    pairs = set(filter(all, set(zip(first, second, strict=True))))
    return len(pairs) == len({value for value, _ in pairs}) == len({value for _, value in pairs})


def describe_label(sentences: Sequence[Sentence], label: str, tree: str = "") -> LabelSource:
    """A label that the user wrote."""
    label = resolve_label(sentences, label)
    documents = [sentence.document or sentence.file for sentence in sentences]
    return _source(label, label, label_values(sentences, label, tree=tree), documents)


def _source(label: str, title: str, values: list[str], documents: list[str]) -> LabelSource:
    counts = Counter(filter(None, values))
    pairs = set(filter(all, set(zip(documents, values, strict=True))))
    by_document = len(counts) < len(pairs) == len({document for document, _ in pairs})
    return LabelSource(label, title, dict(counts.most_common()), by_document)


def _candidates(sentences: Sequence[Sentence], table: LabelTable | None) -> Iterator[tuple[str, str]]:
    if table:
        yield from ((column, f"Column “{column}” of {table.name}") for column in table.columns)
        return
    files = sorted({sentence.file for sentence in sentences})
    yield "folder", "Folder"
    for pattern in _field_patterns([file_stem(file) for file in files], any_number=True):
        yield f"file:{pattern}", "Part of the file name"
    for levels in (2, 3):
        yield f"path:([^/]+)(?:/[^/]+){{{levels}}}$", "Part of the folder path"
    ids = [sentence.id for sentence in spread(sentences, 2000) if sentence.id]
    for pattern in _field_patterns(ids, any_number=False):
        yield f"id:{pattern}", "Part of the sentence id"
    for key in filterfalse(_BOOKKEEPING.fullmatch, metadata_keys(sentences)):
        yield key, f"Column or comment “{key}”"
    yield "file", "File"
    yield "root", "Top node of the tree"


def _field_patterns(names: list[str], *, any_number: bool) -> Iterator[str]:
    """Patterns for the parts that names share: the genre in GUM_news_nasa, the year in 1150.grammar."""
    # Users see and retype these patterns, so they name only the separators that occur.
    present = set("".join(names)) | {"."}
    stops = ["".join(filter(present.__contains__, stop)) for stop in ("-._ ,:", "._", ".")]
    patterns = [
        f"^{f'[^{stop}]+[{stop}]+' * field}([^{stop}]+)"
        for stop in dict.fromkeys(stops)
        for field in range(_FIELDS)
    ]
    for pattern in [*patterns, r"^([^\W\d_]+)"]:
        counts = Counter(map(group_finder(pattern), names))
        if counts.pop("", 0) > 0.1 * len(names) or len(counts) < 2:
            continue
        years = all(map(_YEAR.fullmatch, counts))
        countable = any_number or not all(map(str.isdigit, counts))
        if years or (countable and len(counts) <= 0.75 * len(names)):
            yield pattern
