"""Corpora of real sentences and made-up labels, written to files as a user would have them.

A design writes its files into a folder, and returns what a user would then have to tell `tkcore.read`.
"""

import gzip
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

import tkcore
from benchmarks.harness import corpora

Random = np.random.Generator
Reading = dict[str, Any]
Design = Callable[[Path, Random], Reading]
Item = TypeVar("Item")
THAT = {
    "that": "/^VP/ <1 /^VB/=verb < (SBAR <1 (IN < /^[Tt]hat$/) <2 S=clause)",
    "zero": "/^VP/ <1 /^VB/=verb < (SBAR <: S=clause)",
}
_COMPLEMENT = re.compile(r"(\(VP \(VB\w? ([^\s()]+)\) \(SBAR )(\(IN that\) )?(?=\(S )")
_BY_CLASS = {"label": "class", "view": "grammar"}


@cache
def texts() -> dict[str, list[str]]:
    """GUM's bracketed trees, by the name of their text."""
    bank, found = tkcore.read(corpora() / "gum" / "const", label="file.2"), defaultdict(list)
    for name, tree in zip(bank.groups or (), bank.trees, strict=True):
        found[Path(name).stem].append(str(tree))
    return found


@cache
def conllu(name: str) -> list[str]:
    """A text's sentences, with all their comments."""
    data = gzip.decompress((corpora() / "gum" / "dep" / f"{name}.conllu.gz").read_bytes())
    return data.decode().strip().split("\n\n")


def genre(name: str) -> str:
    return name.split("_")[1]


def some_texts(random: Random, count: int, *genres: str) -> list[str]:
    return random.permutation([name for name in texts() if not genres or genre(name) in genres])[
        :count
    ].tolist()


def excerpt(sentences: Sequence[Item], size: int, random: Random) -> Sequence[Item]:
    start = int(random.integers(max(len(sentences) - size, 0) + 1))
    return sentences[start : start + size]


def write_table(folder: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    lines = ["\t".join([*header.split(), "tree"]), *("\t".join(map(str, row)) for row in rows)]
    (folder / "corpus.tsv").write_text("\n".join(lines), encoding="utf-8")


def like_documents(folder: Path, random: Random) -> Reading:
    named = enumerate(some_texts(random, 40))
    write_table(
        folder,
        "class document",
        (("AB"[n % 2], name, tree) for n, name in named for tree in excerpt(texts()[name], 20, random)),
    )
    return _BY_CLASS


def running_text(a_side: int, size: int) -> Design:
    def design(folder: Path, random: Random) -> Reading:
        names = some_texts(random, 2 * a_side)
        for label, own in (("A", names[:a_side]), ("B", names[a_side:])):
            trees = (tree for name in own for tree in excerpt(texts()[name], size, random))
            (folder / f"{label}.mrg").write_text("\n".join(trees), encoding="utf-8")
        return {"label": "file", "view": "grammar"}

    return design


def named_in_ids(folder: Path, random: Random) -> Reading:
    names = some_texts(random, 48)
    for label, own in (("A", names[:24]), ("B", names[24:])):
        text = "".join(f"{each}\n\n" for name in own for each in excerpt(conllu(name), 12, random))
        (folder / f"{label}.conllu").write_text(re.sub(r"(?m)^#(?! sent_id).*\n", "", text), encoding="utf-8")
    return {"label": "file", "view": "grammar"}


def authors(numeric: bool) -> Design:
    """Each of 30 has one to six texts of one genre, so that authors differ in habits and in size."""

    def design(folder: Path, random: Random) -> Reading:
        unused, rows = some_texts(random, len(texts())), []
        for author in range(30):
            own = [name for name in unused if genre(name) == genre(unused[0])][: random.integers(1, 7)]
            unused = [name for name in unused if name not in own]
            label = random.integers(1410, 1680) if numeric else "AB"[author % 2]
            rows += [
                (label, f"Author {author}", name, tree)
                for name in own
                for tree in excerpt(texts()[name], 8, random)
            ]
        write_table(folder, "class author document", rows)
        return _BY_CLASS | {"numeric": numeric}

    return design


def speakers(folder: Path, random: Random) -> Reading:
    for name in some_texts(random, 15, "conversation"):
        labels: dict[str, str] = defaultdict(lambda: "AB"[random.integers(2)])
        text = "".join(f"{each}\n\n" for each in conllu(name)[:70])
        text = re.sub(r"(?m)^# speaker = .*", lambda line: f"{line[0]}\n# class = {labels[line[0]]}", text)  # noqa: B023
        (folder / f"{name}.conllu").write_text(text, encoding="utf-8")
    return _BY_CLASS


def only_length(folder: Path, random: Random) -> Reading:
    """A keeps more of the long sentences, and B of the short ones."""
    rows = []
    for number, name in enumerate(sorted(some_texts(random, 48, "news", "voyage", "bio"), key=genre)):
        for tree in texts()[name]:
            kept_by_a = np.clip(0.15 + len(tkcore.Tree(tree).leaves()) / 40, 0.25, 0.95)
            if random.random() < (1.2 - kept_by_a if number % 2 else kept_by_a):
                rows.append(("AB"[number % 2], genre(name), name, tree))
    write_table(folder, "class genre document", rows)
    return _BY_CLASS


def follows_genre(folder: Path, random: Random) -> Reading:
    """A has most texts of one genre and few of the other, so only the control keeps genre out."""
    rows = []
    for name in some_texts(random, 40, "news", "fiction"):
        label = "AB"[(genre(name) == "news") == (random.random() < 0.8)]
        rows += [(label, genre(name), name, tree) for tree in excerpt(texts()[name], 20, random)]
    write_table(folder, "class genre document", rows)
    return _BY_CLASS


def shared_documents(folder: Path, random: Random) -> Reading:
    """Each text has a share of A of its own."""
    shares = {name: random.uniform(0.15, 0.85) for name in some_texts(random, 24)}
    trees = ((name, tree) for name in shares for tree in excerpt(texts()[name], 30, random))
    write_table(
        folder,
        "class document",
        (("AB"[int(random.random() > shares[name])], name, tree) for name, tree in trees),
    )
    return _BY_CLASS


def unequal_sizes(numeric: bool = False, long_genre: str | None = None) -> Design:
    """Six whole texts, which are the early ones, and excerpts of ten sentences from 100 others."""

    def design(folder: Path, random: Random) -> Reading:
        long = some_texts(random, 6, *filter(None, [long_genre]))
        short = [
            name
            for name in some_texts(random, len(texts()))
            if name not in long and genre(name) != long_genre
        ]
        rows = []
        for name in long + short[:100]:
            is_long = name in long
            label = random.integers(50) + (1400 if is_long else 1600) if numeric else "BA"[is_long]
            rows += [
                (label, name, tree)
                for tree in (texts()[name] if is_long else excerpt(texts()[name], 10, random))
            ]
        write_table(folder, "class document", rows)
        return _BY_CLASS | {"numeric": numeric}

    return design


def within_verbs(folder: Path, random: Random) -> Reading:
    """*That* and zero change places at random among the clauses of each verb."""
    found = [(name, tree, _COMPLEMENT.search(tree)) for name, trees in texts().items() for tree in trees]
    places = [(name, tree, place) for name, tree, place in found if place and tree.count("(SBAR") == 1]
    choices = defaultdict(list)
    for number in random.permutation(len(places)):
        choices[places[number][2][2].lower()].append(places[number][2][3] or "")
    rows = [
        (name, tree[: place.end(1)] + choices[place[2].lower()].pop() + tree[place.end() :])
        for name, tree, place in places
    ]
    write_table(folder, "document", rows)
    return {"variants": THAT}
