import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.samples import NEGRA, TIGER, TREES, read, trees
from tkcore.common.errors import InputError
from tkcore.formats.graphs.discontinuous import Node, continuous_tree
from tkcore.formats.reader import InputFile


def test_a_phrase_keeps_the_stretch_with_its_head():
    corpus = read(
        "#FORMAT 4\n#BOS 1\n"
        "Mäuse Maus NN -- OA 500\nhat haben VAFIN -- HD 501\nsie sie PPER -- SB 501\n"
        "gejagt jagen VVPP -- HD 500 SB 501\n) -- $( -- -- 0\n"
        "#500 -- VP -- OC 501\n#501 -- S -- -- 0\n#EOS 1\n"
    )
    assert trees(corpus) == [
        "(ROOT (S (NN Mäuse) (VAFIN hat) (PPER sie) (VP-OC (VVPP gejagt))) ($-LRB- -RRB-))"
    ]
    assert "made continuous" in corpus.warnings[0]


@given(st.data())
def test_words_and_phrases_survive_any_crossing(data):
    count = data.draw(st.integers(1, 5))
    parents = [data.draw(st.sampled_from([None, *map(str, range(at))])) for at in range(count)]
    homes = data.draw(st.permutations([*map(str, range(count)), *[None, "0", str(count - 1)] * 2]))
    words = [data.draw(st.sampled_from([",", f"w{at}"])) for at in range(len(homes))]
    nodes = [Node("", "T", "", home, word) for home, word in zip(homes, words, strict=True)]
    phrases = [Node(str(at), f"P{at}", "", parents[at]) for at in range(count)]
    tree = continuous_tree(nodes + phrases, InputFile("", b""), 1)
    assert tree.leaves() == words
    assert sorted(label for label in tree.nodes().labels if label[0] == "P") == [
        f"P{n}" for n in range(count)
    ]


@pytest.mark.parametrize(
    ("text", "old", "new", "line", "reason"),
    [
        (NEGRA, "#EOS 1\n", "", 2, "cut short"),
        (NEGRA, "#502\t\tS\t--\t--\t0", "#502\t\tS\t--\t--\t500", 2, "cycle"),
        (NEGRA, "VBZ\t--\t--\t501", "VBZ\t--\t--\t509", 2, "509"),
        (NEGRA, "VBZ\t--\t--\t501", "VBZ", 4, "short row"),
        (TIGER, "</nonterminals></graph></s>", "", 3, "cut short"),
        (TIGER, 'word="hums"', 'word="R&B"', 4, "XML is broken"),
        (TIGER, '<edge idref="2"/>', '<edge idref="9"/>', 3, "not in the sentence"),
        (TIGER, '<edge idref="2"/>', '<edge idref="1"/>', 3, "two parents"),
    ],
    ids=range(8),
)
def test_a_broken_sentence_costs_only_itself(text, old, new, line, reason):
    corpus = read(text.replace(old, new, 1))
    [skipped] = corpus.skipped
    assert (trees(corpus), skipped.line) == (TREES[1:], line)
    assert reason in skipped.reason


def test_xml_declares_its_encoding_and_subcorpora():
    corpus = read(TIGER.replace("UTF-8", "ISO-8859-2").replace("Zoë", "Łoś").encode("iso-8859-2"))
    assert (trees(corpus)[0], corpus.warnings) == (TREES[0].replace("Zoë", "Łoś"), [])
    assert corpus.sentences[0].metadata == {"subcorpus": "birds"}


def test_xml_entities_are_not_expanded():
    with pytest.raises(InputError, match="entities"):
        read(
            TIGER.replace("<corpus>", '<!DOCTYPE corpus [<!ENTITY w "hums">]><corpus>').replace(
                'd="hums', 'd="&w;'
            )
        )
