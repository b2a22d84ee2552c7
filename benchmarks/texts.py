"""Plain texts: the accuracy of the converted parses, the speed of parsing, and the map.

    python -m benchmarks.texts accuracy|speed|map

The rules for English were written with every fourth text of GUM in view, from the first on. `accuracy` scores
every fourth from the third on. Given a CoNLL-U file and a language, it scores that instead.
"""

import os
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import tkcore
from benchmarks.harness import corpora, isolated, print_table
from tkcore.common.runner import Runner
from tkcore.formats.corpus import CorpusData
from tkcore.formats.files.sources import Upload
from tkcore.formats.text.parser import workers
from tkcore.formats.text.parser.models import find_model
from tkcore.formats.text.parser.pipeline import Request, unpacked
from tkcore.trees.table import Sentences

GENRE = "GUM_([a-z]+)_"
DEALS = 20


def _gum(kind: str = "dep") -> list[Path]:
    return sorted((corpora() / "gum" / kind).iterdir())


def accuracy(file: str | None = None, language: str = "en") -> None:
    """Labelled attachment with the gold words and sentences, universal relations and no punctuation."""
    golds = [each.dependencies for each in tkcore.Corpus(file or _gum()[2::4]) if each.dependencies]
    requests = [Request("\t".join(gold.forms), "words") for gold in golds]
    packed = workers.packed_parses(find_model(language), requests, None, Runner(1))
    scored = []
    for gold, request in zip(golds, requests, strict=True):
        [parse] = unpacked(packed[request])
        for at in (at for at, tag in enumerate(gold.upos) if tag != "PUNCT"):
            is_named = len({each.relations[at].partition(":")[0] for each in (gold, parse)}) == 1
            scored.append((gold.heads[at] == parse.heads[at], gold.heads[at] == parse.heads[at] and is_named))
    shares = (f"{sum(column) / len(scored):.1%}" for column in zip(*scored, strict=True))
    print_table(["Words", "Unlabelled attachment", "Labelled attachment"], [[f"{len(scored):,}", *shares]])


def plain_texts(files: Sequence[Path]) -> dict[str, str]:
    """Each text's paragraphs, in a folder for its genre."""
    texts: dict[str, str] = defaultdict(str)
    for sentence in tkcore.Corpus(files):
        name = f"{sentence.metadata['meta::genre']}/{sentence.document}.txt"
        texts[name] += ("\n\n" if "newpar_block" in sentence.metadata else " ") + sentence.metadata["text"]
    return texts


def spacy_alone(texts: dict[str, str]) -> float:
    """With the same components, and its import and loading counted, as they are for us."""
    start = time.perf_counter()
    import spacy

    pipeline = spacy.load(find_model("en").source, exclude=["ner", "senter"])
    for _ in pipeline.pipe(each for text in texts.values() for each in text.split("\n\n") if each):
        pass
    return time.perf_counter() - start


def whole_reading(texts: dict[str, str], cores: int, home: str) -> float:
    os.environ.update(TKCORE_HOME=home, LOKY_MAX_CPU_COUNT=str(cores))
    read, start = tkcore.Corpus, time.perf_counter()
    read([Upload(name, text.encode()) for name, text in texts.items()], parse="en")
    return time.perf_counter() - start


def speed(step: str = "1") -> None:
    """Of every `step`th text. It needs a quiet machine."""
    texts = plain_texts(_gum()[:: int(step)])
    with TemporaryDirectory() as one, TemporaryDirectory() as two:
        seconds = {
            "spaCy alone": isolated(spacy_alone, texts)[0],
            "Corpus, one core": isolated(whole_reading, texts, 1, one)[0],
            "Corpus, two cores": isolated(whole_reading, texts, 2, two)[0],
            "Corpus, opened again": isolated(whole_reading, texts, 2, two)[0],
        }
    alone, one_core, *_ = seconds.values()
    rows = [[name, each, each / alone, one_core / each] for name, each in seconds.items()]
    print_table([f"{len(texts)} texts", "Seconds", "Times spaCy's time", "Speed against one core"], rows)


def text_map(*paths: str) -> None:
    """The genres along the first dimension, and how often sentences dealt at random give one."""
    corpus = tkcore.Corpus(paths or _gum("const"))
    found = tkcore.Study(tkcore.read(corpus, view="grammar", document="file")).map()
    print(found.summary)
    print_table(list(found.dimensions), found.dimensions.to_numpy().tolist())
    means = found.documents["dimension_1"].groupby(found.groups(GENRE), observed=True).mean().sort_values()
    print_table(["Genre", "Mean on the first dimension"], means.items())
    sentences, wrong = list(corpus), 0
    for seed in range(DEALS):
        pairs = zip(sentences, random.Random(seed).sample(sentences, len(sentences)), strict=True)
        dealt = CorpusData(
            Sentences.of(
                replace(own, trees=other.trees, dependencies=other.dependencies) for own, other in pairs
            )
        )
        wrong += len(tkcore.Study(tkcore.read(dealt, view="grammar", document="file")).map().dimensions) > 0
    print(f"With the sentences dealt out at random, {wrong} of {DEALS} maps had a dimension.")


if __name__ == "__main__":
    jobs: dict[str, Callable[..., None]] = {"accuracy": accuracy, "speed": speed, "map": text_map}
    jobs[sys.argv[1]](*sys.argv[2:])
