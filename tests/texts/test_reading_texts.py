import json

import pytest

from tests.formats.samples import read, words
from tests.texts.samples import GERMAN, STORY, UNPUNCTUATED, needs_model, pdf, word_document, zipped
from tkcore import Corpus
from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.formats.corpus import find_texts
from tkcore.formats.files.sources import Upload
from tkcore.formats.reader import TextOptions
from tkcore.trees.sentence import Relation, Span


def test_raw_text_is_parsed_only_on_request():
    for text in ("The owl sleeps.\nThe lark sings.\n", "label,text\na,The owl sleeps.\nb,The lark sings.\n"):
        with pytest.raises(InputError, match="en for English") as caught:
            read(text)
        assert caught.value.setting == "parse"


@needs_model
def test_running_text():
    shares = []
    progress = Progress(lambda stage, share: shares.append(share))
    corpus = read("The owl sleeps. She eats mice.\n" * 70, text=TextOptions(), progress=progress)
    assert len(corpus.sentences) == 140
    parse = corpus.sentences[1].dependencies
    assert (parse.forms, parse.heads) == (("She", "eats", "mice", "."), (2, 0, 2, 2))
    assert any(0 < share < 1 for share in shares)
    with pytest.raises(InputError, match="'xx_absent' is neither a language"):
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


def passages(content, name="text.txt"):
    upload = Upload(name, content.encode() if isinstance(content, str) else content)
    found = find_texts([upload], None, None, None, Progress())
    return [(each.speaker, each.text) for text in found.texts for each in text.passages]


def test_a_word_document_is_read_by_paragraph():
    document = word_document("Owls", "", "The owl sleeps.\tShe snores.")
    assert passages(document, "a.docx") == [("", "Owls"), ("", "The owl sleeps. She snores.")]
    with pytest.raises(InputError, match="Word document") as caught:
        read(document)
    assert caught.value.setting == "parse"


def test_a_pdf_loses_its_running_heads_and_line_breaks():
    first = [
        "The old owl that lives in the barn behind the house has slept through",
        "every one of the storms that came over the hill in the last three win-",
        "ters.",
        "Her neighbour, a lark of no great age, has never once been heard to",
    ]
    second = ["complain of the noise."]
    document = pdf(["Owl Studies 12", *first, "1"], ["Owl Studies", "13", *second, "2"])
    assert [text for _, text in passages(document, "a.pdf")] == [
        "The old owl that lives in the barn behind the house has slept through every one of the storms that "
        "came over the hill in the last three winters.",
        "Her neighbour, a lark of no great age, has never once been heard to complain of the noise.",
    ]


@pytest.mark.parametrize("turn", ["{}: {}", "{}:\t{}", "[00:12] {}: {}", "{}:\n{}", "{} (1:02:03): {}\n"])
def test_a_transcript_gives_its_speakers(turn):
    turns = [("Ann", "Is it late?"), ("Dr Bo", "Yes, it is."), ("Ann", "Well, the point is: we go.")]
    assert passages("\n".join(turn.format(*each) for each in turns)) == turns


def test_a_turn_runs_on_to_the_next_name():
    assert passages("Date: 1998\nA: Go.\nNow.\nB: No.\nA: Yes.") == [
        ("A", "Go."),
        ("A", "Now."),
        ("B", "No."),
        ("A", "Yes."),
    ]


def test_prose_with_colons_and_commas_is_neither_a_transcript_nor_a_table():
    lines = [
        "Note: mind the step.",
        *["First, we mix the flour, the eggs and the milk."] * 14,
        "Tip: wait.",
        "Note: it is hot.",
    ]
    assert passages("\n".join(lines)) == [("", line) for line in lines]
    lines = ["Yes, I like school very much.", "However, my teacher is strict.", "Sometimes, we sing."]
    assert passages("\n".join(lines)) == [("", line) for line in lines]


def test_a_book_on_one_line_is_cut_at_the_ends_of_sentences():
    text = "The owl sleeps in the barn. " * 5000
    pieces = [piece for _, piece in passages(text)]
    assert " ".join(pieces) == text.strip()
    assert all(piece.endswith("barn.") and len(piece) < 25_000 for piece in pieces)


UNFIT = {
    "empty.txt": ("", "empty"),
    "scan.pdf": (pdf([]), "no text layer"),
    "german.txt": (GERMAN, "seems to be in German"),
    "stream.txt": (UNPUNCTUATED, "no sentence ends"),
    "cut.docx": (word_document("Owls sleep.")[:900], "damaged"),
    "letter.rtf": (r"{\rtf1 The owl sleeps in the barn all day.}", "save the text as"),
}


@needs_model
@pytest.mark.parametrize("as_zip", [False, True])
def test_each_unfit_text_is_named_and_the_rest_go_on(as_zip):
    files = {name: content for name, (content, _) in UNFIT.items()} | {"story.txt": STORY}
    uploads = [
        Upload(name, data if isinstance(data, bytes) else data.encode()) for name, data in files.items()
    ]
    sources = Upload("all.zip", zipped(files)) if as_zip else uploads
    corpus = Corpus(sources, parse="English")
    assert [sentence.id for sentence in corpus] == ["story-1", "story-2", "story-3"]
    reasons = {each.file.rpartition("/")[2]: each.reason for each in corpus.skipped}
    assert reasons.keys() == UNFIT.keys()
    assert all(cause in reasons[name] for name, (_, cause) in UNFIT.items()), reasons
    with pytest.raises(InputError) as caught:
        Corpus(sources)
    assert caught.value.setting == "parse"


@needs_model
def test_a_named_model_may_be_used_for_another_language():
    with pytest.raises(InputError, match="German"):
        read(GERMAN, text=TextOptions())
    assert "German" in read(GERMAN, text=TextOptions(model="en_core_web_sm")).warnings[0]


@needs_model
def test_texts_of_one_name_stay_apart():
    files = {
        f"{time}/{name}.txt": STORY
        for time in ("before", "after")
        for name in ("ann", "bo", "cy", "di", "ed")
    }
    corpus = Corpus(Upload("essays.zip", zipped(files)), parse="en")
    assert {sentence.document for sentence in corpus} == {name.removesuffix(".txt") for name in files}


@needs_model
def test_a_table_that_names_the_texts_gives_their_metadata():
    table = "file,level,title\na.txt,B1,What I did in the summer.\nb.txt,C1,Why the owl sleeps all day.\n"
    corpus = Corpus(
        Upload("essays.zip", zipped({"a.txt": STORY, "b.txt": STORY, "about.csv": table})), parse="en"
    )
    assert [sentence.metadata["level"] for sentence in corpus] == ["B1"] * 3 + ["C1"] * 3
