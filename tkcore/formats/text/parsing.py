"""Parse raw text with spaCy, which is an optional extra."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from tkcore.common.errors import InputError
from tkcore.formats.heads import check_heads
from tkcore.formats.reader import InputFile, TextOptions
from tkcore.formats.text.prose import looks_like_prose
from tkcore.trees.sentence import Dependencies, Relation, Sentence, Span

_MARK = re.compile(r"<(/?e[12])>", re.IGNORECASE)
_MAX_CHARACTERS = 100_000
_BATCH = 64


class RawText(NamedTuple):
    """Text to parse for a sentence that has all but its syntax. `words` fixes the tokens."""

    sentence: Sentence
    text: str
    words: tuple[str, ...] | None = None
    place: str = ""


def _install_advice(model: str) -> str:
    download = f"python -m spacy download {model}"
    install = f'in the project\'s folder, run pip install ".[spacy]" && {download}'
    return download if find_spec("spacy") else install


def no_trees_error(finding: str, text: str, kind: type[InputError] = InputError) -> InputError:
    """Offers parsing if `text` is prose. It is done only on request, as a model must suit the language."""
    if not looks_like_prose(text):
        return kind(f"{finding}. Save the trees as brackets, as CoNLL-U or as a table with a tree a row")
    model = TextOptions().model
    advice = "" if find_spec("spacy") else f". That needs spaCy: {_install_advice(model)}"
    return kind(
        f"{finding}. If this is raw text, choose to parse it, with a spaCy model for its language "
        f"({model} for English){advice}",
        setting="parse",
    )


@lru_cache(maxsize=1)
def _load(model: str) -> Any:
    try:
        import spacy

        pipeline = spacy.load(model, exclude=["ner"])
    except ImportError:
        raise InputError(f"parsing raw text needs spaCy. To install it: {_install_advice(model)}") from None
    except (OSError, ValueError, AttributeError, TypeError):
        raise InputError(
            f"the spaCy model {model!r} is missing. To install it: {_install_advice(model)}"
        ) from None
    if "parser" not in pipeline.pipe_names:
        raise InputError(f"the spaCy model {model!r} has no dependency parser")
    return pipeline


def parse_texts(file: InputFile, texts: Sequence[RawText]) -> Iterator[Sentence]:
    """A sentence for each that spaCy finds. A text with entities or given words stays one sentence."""
    model = (file.text_options or TextOptions()).model
    pipeline = _load(model)
    file.warn(
        f"parsed with spaCy's {model}; the trees hold its mistakes. For another language, name another model."
    )
    marked = any(_MARK.search(text.text) for text in texts)
    for start in range(0, len(texts), _BATCH):
        file.progress.update(start / len(texts))
        batch = []
        for text in texts[start : start + _BATCH]:
            with file.skipping(text.sentence.line, text.place):
                batch.append((_tokenised(pipeline, text, marked), text.sentence))
        documents = pipeline.pipe(document for document, _ in batch)
        for document, (_, sentence) in zip(documents, batch, strict=True):
            yield from _sentences(file, document, sentence)


def _tokenised(pipeline: Any, raw: RawText, marked: bool) -> Any:
    from spacy.tokens import Doc

    if not raw.text.strip():
        raise InputError("the text is empty")
    if len(raw.text) > _MAX_CHARACTERS:
        raise InputError(
            f"the text is above the limit of {_MAX_CHARACTERS:,} characters; cut it into paragraphs"
        )
    if raw.words is None and not marked:
        return pipeline.make_doc(" ".join(raw.text.split()))
    words = list(raw.words or _mark_entities(pipeline, raw))
    return Doc(pipeline.vocab, words=words, sent_starts=[at == 0 for at in range(len(words))])


def _mark_entities(pipeline: Any, raw: RawText) -> list[str]:
    """Set the sentence's relation and return its words. Marks always fall between words."""
    words: list[str] = []
    places: dict[str, list[int]] = {"e1": [], "/e1": [], "e2": [], "/e2": []}
    for at, piece in enumerate(_MARK.split(raw.text)):
        if at % 2:
            places[piece.lower()].append(len(words))
        else:
            words += [token.text for token in pipeline.make_doc(" ".join(piece.split()))]
    spans = []
    for name in ("e1", "e2"):
        starts, ends = places[name], places[f"/{name}"]
        if len(starts) != 1 or len(ends) != 1 or starts[0] >= ends[0]:
            raise InputError(f"the text needs one <{name}> and one </{name}>, with words between them")
        spans.append(Span("", starts[0], ends[0]))
    metadata = {key.lower(): value for key, value in raw.sentence.metadata.items()}
    raw.sentence.relation = Relation(metadata.get("relation") or metadata.get("label", ""), *spans)
    return words


def _sentences(file: InputFile, document: Any, whole: Sentence) -> Iterator[Sentence]:
    parts = [document[:]] if whole.relation else list(document.sents)
    for number, part in enumerate(parts, 1):
        rows = [
            (
                *(token.text, token.lemma_, token.pos_, token.tag_, str(token.morph)),
                *(0 if token.head.i == token.i else token.head.i - part.start + 1, token.dep_),
            )
            for token in part
        ]
        dependencies = Dependencies._make([*zip(*rows, strict=True), ("",) * len(rows)])
        with file.skipping(whole.line):
            check_heads(dependencies.forms, dependencies.heads)
            id = f"{whole.id}-{number}" if whole.id and len(parts) > 1 else whole.id
            yield replace(whole, id=id, dependencies=dependencies)
