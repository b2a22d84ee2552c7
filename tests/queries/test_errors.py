"""What is refused, where an error points, and that nothing but an InputError leaves the parsers."""

import pickle
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.queries.samples import tree_index, word_index
from tkcore.common.errors import InputError
from tkcore.queries import QueryError, explain_no_matches, parse_query, search

# The error must point just after the ▸.
MISTAKES = {
    "▸  ": "empty",
    "VP <▸ ": "ends too soon. Expected a label",
    "VP < (NP < DT▸": "closing bracket",
    "VP < NP ▸PP": "“PP” cannot stand here. Expected a relation",
    "IP !< @▸NP-SBJ": "can match nothing. Write /^NP-SBJ([-=]|$)/",
    "IP [< VB | < !@▸PP|NP-1]": "@NP-1 can match nothing",
    "A ▸.+(B) C": "unbroken chain",
    "A ▸,+(B) C": "unbroken chain",
    "/(a)/▸#2%x": "no group 2",
    "!/(a)/▸#1%x": "no group 1",
    "NP▸#1%x": "follows a regular expression",
    "A <+(/(a)/▸#1%x) B": "unbroken chain",
    "▸_ROOT_ < S": "_ROOT_",
    "A ▸% B": "relation %",
    "IP ▸iDoms NP": "Coming from CorpusSearch",
    "(IP-MAT* ▸idomslast NP-OB1*) AND (NP-OB1* iDoms PRO)": "Coming from CorpusSearch",
    "node: IP*\n▸query: (NP-SBJ* exists)": "Coming from CorpusSearch",
    "(▸[1]NP* hasSister [2]NP*)": "Coming from CorpusSearch",
    "(PRO$ cCommands ▸NP*)": "Coming from CorpusSearch",
    "A ▸<0 B": "counted from 1",
    "A !< B=▸b": "cannot be named",
    "A < =▸b": "no node before this place is named b",
    "A [< B=b | < ~▸b]": "no node before this place is named b",
    "A=a < B=▸a": "given twice",
    "A=a < !▸=a": "before =name",
    "NP < NN ▸| NNS": "takes no spaces",
    "NP < /a/▸|/b/ < C": "takes no spaces",
    "S < (NP < NN ▸| NNS)": "takes no spaces",
    "A : B ▸< C": "in brackets",
    "NP < PRP$▸": "regular expression",
    "NP < ▸,": "regular expression",
    "CD < ▸12": "regular expression",
    "NP < ▸/^N": "no closing slash",
    "NP < /n/▸i": "flags",
    "NP < ▸/(/": "not a regular expression",
    "▸/[a-z&&[^b]]/": "&&",
    "▸/(?R)/": "recursion",
    "(NP (▸DT) (NN))": "bracketed fragment",
    "V ▸-[obj]-> O": "looks like Grew",
    "pattern { X [upos=VERB ▸}": "“]”",
    "pattern { X []▸": "ends too soon",
    "▸patern { X [] }": "pattern, with or without",
    "pattern { X [] ▸Y [] }": "“;” is missing",
    "pattern { X []; X << ▸Y }": "no node is named Y",
    "pattern { X [] } without { Y [] } without { X << ▸Y }": "no node is named Y",
    "▸without { X [] }": "needs a pattern",
    "global { ▸is_tree }": "global",
    "pattern { X [] } global { ▸is_tree }": "global",
    "pattern { X []; ▸global.is_tree }": "global",
    "pattern { X []; X.lemma = ▸verbs.lemma }": "lexicons",
    "pattern { X [lemma=verbs▸.lemma] }": "lexicons",
    "pattern { X [] } ▸commands { del_node X }": "commands",
    "pattern { e: X -> Y; f: Y -> Z; ▸e.label = f.label }": "named edges",
    "pattern { e: X -> Y; f: Y -> Z; ▸e << f }": "named edges",
    "pattern { e: X -> Y; f: Y -> Z; e >▸< f }": "named edges",
    "pattern { e: X -> Y; f: Y -> Z; e <▸> f }": "named edges",
    "pattern { X -[▸enhanced=yes]-> Y }": "edge feature enhanced",
    "pattern { X -[▸E:nsubj]-> Y }": "enhanced",
    'pattern { X -[▸re"E:nsubj"]-> Y }': "enhanced",
    "pattern { X -[▸/obj|E:.*/]-> Y }": "enhanced",
    "pattern { X -[▸1=obl:tmod]-> Y }": "Write -[obl:tmod]->",
    "pattern { X [!▸textform] }": "textform is not supported",
    "pattern { X -> Y; X.Person ▸< Y.Person }": "as numbers",
    "pattern { X []; X.Person > ▸1 }": "as numbers",
    "pattern { X -[obj▸]> Y }": "-[label]->",
    "pattern { X ▸- [obj]-> Y }": "-[label]->",
    "pattern { X [form=▸“a”] }": "straight",
    "pattern { X [xpos=PRP▸$] }": "quoted",
    'pattern { X [form=▸"cat] }': "closing quotation mark",
}


@pytest.mark.parametrize("marked", MISTAKES)
def test_a_mistake_is_named_and_pointed_at(marked):
    with pytest.raises(QueryError) as caught:
        parse_query(marked.replace("▸", ""))
    assert MISTAKES[marked] in str(caught.value)
    assert caught.value.offset == marked.index("▸")


def test_an_error_shows_its_place_and_survives_pickling():
    with pytest.raises(QueryError) as caught:
        parse_query("pattern {\n  X [] ]\n}")
    # A fresh one: once Dask is imported, a raised error is pickled with its traceback and the parser's error.
    raised = caught.value
    error = pickle.loads(pickle.dumps(QueryError(raised.problem, raised.query, raised.offset)))
    assert str(error).startswith("at line 2, character 8 of the query: ")
    assert error.pointer() == "  X [] ]\n       ^"


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ("(" * 2000 + "A" + ")" * 2000, "nested too deeply"),
        ("A " + "!" * 2000 + "< B", "nested too deeply"),
        ("A" + " < B" * 200, "at most 100 nodes"),
        ("pattern { " + "; ".join(f"X{n} []" for n in range(200)) + " }", "at most 100 nodes"),
        ("A" * 20_000, "characters"),
        ("/" + "(" * 3000 + ")" * 3000 + "/", "not a regular expression"),
    ],
    ids=range(6),
)
def test_huge_queries_are_refused(query, problem):
    with pytest.raises(QueryError, match=problem):
        parse_query(query)


@pytest.mark.parametrize("query", ["S " + "!" * 130 + "< VP", "S" + " == (S" * 45 + ")" * 45], ids=range(2))
def test_the_deepest_queries_allowed_fit_on_the_stack(query):
    assert len(search(tree_index(), query)) == 2


PIECE = r"""
    < > << <1 <-2 <<<1 <+ <... <: $ $++ . , : == <= ! ? @ | & ( ) [ ] { } ; = ~ # % / \ " * ^
    -[ ]-> -> ->> <> 0 ² é NP __ /^V/ /(/ =a ~a a pattern with without X Y X$
    X.form e: re"\(" length( upos 1= __id__
"""
SEEDS = [
    "VP =a < ( @ NP|PP =b $++ ! /^V/ ) [ !< ~a | ?<+ ( VP ) =b ] <... { __ ; NN } : S",
    "/(N)/ #1%x ?>># ( /(.)P/ #1%x =a ?< __ =b ) [ <# /(N)/ #1%x | !$ /(P)/ #1%y ] ?< ( =a < __ =c )",
    'pattern { e: X -[ ^ obj | det ]-> Y ; X [ upos = VERB , ! Case ] | [ form <> re"a.*" ] ;'
    " X.form = Y.form }"
    " without { Y -[ 1 = * ]-> * ; X ->> Z ; delta( X , Z ) < 2 ; X << Z ; Z.lemma = /a/i ; meta.a }"
    " global { !b ; sent_id <> c }",
]


@pytest.mark.parametrize("seed", SEEDS, ids=["Tregex", "heads and groups", "Grew"])
@settings(max_examples=20)
@given(st.randoms(use_true_random=True), st.text(max_size=4))
def test_only_input_errors_escape(seed, random, noise):
    indexes = {index.kind: index for index in (tree_index(), word_index())}
    assert parse_query(seed)
    for _ in range(15):
        pieces = seed.split()
        for _ in range(random.randint(1, 3)):
            place = random.randrange(len(pieces) + 1)
            added = random.choices([*PIECE.split(), *pieces, noise], k=random.randint(0, 1))
            pieces[place : place + random.choice([0, 1, 1, 2, 5])] = added
        text = random.choice([" ", " ", "\n", ""]).join(pieces)
        try:
            query = parse_query(text)
            matches = search(indexes[query.kind], query)
        except QueryError as error:
            assert 0 <= error.offset <= len(error.query)
        else:
            assert (explain_no_matches(indexes[query.kind], query) == "") == bool(matches)


@settings(max_examples=100)
@given(st.text(r"ab()[]{}?*+|\^$<>=!#:&-,019PRixV ", max_size=10) | st.text(max_size=10))
def test_only_input_errors_escape_from_regular_expressions(noise):
    for text in (noise, f"/{noise}/", f"/(?{noise})/", f'pattern {{ X [form=re"{noise}"] }}'):
        with suppress(InputError):
            parse_query(text)
