import json
import sys
from importlib.util import find_spec

import pytest

from tests.formats.samples import read, words
from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.formats.reader import TextOptions
from tkcore.trees.sentence import Relation, Span

needs_model = pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="needs spaCy's en_core_web_sm")


def test_raw_text_is_parsed_only_on_request():
    for text in ("The owl sleeps.\nThe lark sings.\n", "label,text\na,The owl sleeps.\nb,The lark sings.\n"):
        with pytest.raises(InputError, match="en_core_web_sm for English") as caught:
            read(text)
        assert caught.value.setting == "parse"


def test_without_spacy_the_message_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(InputError, match=r'pip install "\.\[spacy\]".*spacy download de_core_news_sm'):
        read("Die Eule schläft.", text=TextOptions(model="de_core_news_sm"))


@needs_model
def test_running_text():
    shares = []
    progress = Progress(lambda stage, share: shares.append(share))
    corpus = read("The owl sleeps. She eats mice.\n" * 70, text=TextOptions(), progress=progress)
    assert len(corpus.sentences) == 140
    parse = corpus.sentences[1].dependencies
    assert (parse.forms, parse.heads) == (("She", "eats", "mice", "."), (2, 0, 2, 2))
    assert any(0 < share < 1 for share in shares)
    with pytest.raises(InputError, match="spacy download xx_absent"):
        read("The owl sleeps.", text=TextOptions(model="xx_absent"))


@needs_model
def test_wrapped_lines_are_joined():
    text = (
        "The old owl that lives in the barn behind our neighbour's house has\n"
        "slept through every single one of the storms that came over the hill\nthis year.\n"
    )
    assert len(read(text, text=TextOptions()).sentences) == 1


@needs_model
@pytest.mark.parametrize(
    "text",
    [
        "label,body\na,The owl sleeps. It snores.\nb,The lark sings. It flies.\n",
        "a\tThe owl sleeps. It snores.\nb\tThe lark sings. It flies.\n",
        '{"label": "a", "text": "The owl sleeps. It snores."}\n{"label": "b", "text": "Larks sing. I fly."}',
    ],
)
def test_a_column_of_text(text):
    sentences = read(text, text=TextOptions()).sentences
    assert [sentence.metadata["label"] for sentence in sentences] == list("aabb")
    assert words(sentences[0]) == ["The", "owl", "sleeps", "."]
    assert sentences[0].document == sentences[1].document != sentences[2].document


@needs_model
@pytest.mark.parametrize(
    "template",
    ['{id}\t"{text}"\n{label}\nComment:\n\n', "{label}\t{text}\n", '"{label}","{text}"\n'],
)
def test_entity_marks(template):
    texts = ["The <e1>barn owl</e1> left its<e2>nest</e2>. Sad.", "An <e1>owl left a <e2>nest</e2>."] * 2
    corpus = read(
        "".join(template.format(id=n, text=text, label="From(e1,e2)") for n, text in enumerate(texts))
    )
    assert len(corpus.sentences) == len(corpus.skipped) == 2
    first = corpus.sentences[0]
    assert words(first) == ["The", "barn", "owl", "left", "its", "nest", ".", "Sad", "."]
    assert first.relation == Relation("From(e1,e2)", Span("", 1, 3), Span("", 5, 6))
    assert first.dependencies.heads.count(0) == 1
    assert "</e1>" in corpus.skipped[0].reason


@needs_model
def test_relations_without_heads_are_parsed():
    record = {"token": ["The", "owl", "eats", "mice"], "h": {"pos": [1, 2]}, "t": {"pos": [3, 4]}}
    assert read(json.dumps(record)).sentences[0].dependencies.heads == (2, 3, 0, 3)
