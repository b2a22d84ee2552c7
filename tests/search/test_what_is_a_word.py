"""Empty elements and CorpusSearch's codes can be searched for, but are never counted or shown as words."""

import gzip
import hashlib
import json
import zipfile
from pathlib import Path

import pytest

import tkcore
from tkcore.formats.files.sources import Upload
from tkcore.patterns.counting.aspects import Aspect
from tkcore.patterns.quotes import quote
from tkcore.queries import query_for_fragment
from tkcore.studies.storage.archive import MANIFEST

PENN = """(S (NP (PRP We)) (VP (VBD said)
  (SBAR (-NONE- 0) (S (NP (-NONE- *T*-1)) (VP (VBD won) (CD 0))))) (SYM *))"""
HISTORICAL = """( (IP-MAT (CODING-IP-MAT main:pronoun) (NP-SBJ (PRO We)) (VBD said)
  (CP-THT (C 0) (IP-SUB (CODING-IP-SUB sub:null:x) (NP-SBJ *pro*-D) (VBD won) (NUM 0)))
  (CP-REL (WNP-1 0) (C 0) (IP-SUB (CODING-IP-SUB sub:trace:y) (NP-SBJ *T*-1) (TO *) (VB go)))
  (CONJ and) (P at) (D the) (NS ends) (ADV now) (. .)) (ID TEXT,1.1))"""
CORPORA = {
    "Penn": (PENN, "SBAR", "We said won 0 *"),
    "historical": (HISTORICAL, "CP-THT", "We said won 0 go and at the ends now ."),
}


def corpus_of(tree):
    return tkcore.Corpus(Upload("trees.psd", "\n".join([tree] * 12).encode()))


@pytest.mark.parametrize(("tree", "clause", "sentence"), CORPORA.values(), ids=CORPORA)
def test_a_search_neither_shows_nor_counts_them(tree, clause, sentence):
    corpus, query = corpus_of(tree), f"{clause}=clause"
    row = corpus.search(query).iloc[0]
    assert (row["left"], row["clause"], f"We said {row['words']} {row['right']}") == (
        "We said",
        "won 0",
        sentence,
    )
    assert corpus.counts(query, by="file")["words"].tolist() == [12 * len(sentence.split())]
    assert corpus.matches(query).counts([Aspect("length", "clause"), Aspect("length")]).iloc[
        0, :2
    ].tolist() == ["2", "2"]
    assert corpus.matches("VBD < won").counts([Aspect("before")]).iloc[0, 0] == "said"
    assert len(corpus.search("/^\\*T/")) == 12


@pytest.mark.parametrize("view", ["all", "lower", "no-words", "no-empty"])
@pytest.mark.parametrize("of_variants", [False, True])
@pytest.mark.parametrize(("tree", "clause", "sentence"), CORPORA.values(), ids=CORPORA)
def test_nor_does_a_study(tree, clause, sentence, of_variants, view):
    variants = {"some": f"{clause}=clause", "none": "NP|PRO=clause <<, We"} if of_variants else None
    study = tkcore.Study(tkcore.read(corpus_of(tree), view=view, variants=variants))
    row = study.sites().iloc[-1]
    assert (row["sentence"], row["sentence_length"]) == (sentence, len(sentence.split()))
    assert not of_variants or (row["clause"], row["clause_length"]) == ("won 0", 2)
    assert "CODING" not in str(study.bank.trees[-1])
    assert any(trace in str(study.bank.trees[-1]) for trace in ("*T*", "*pro*")) == (view != "no-empty")
    matches = study.analysis.matches(study.pattern("(VBD)"))
    assert str(quote(matches[0])) == " ".join(matches[0].texts()) == sentence


def test_nor_does_a_study_of_an_older_format(tmp_path):
    released = Path(__file__).parents[1] / "studies" / "released" / "version-2-variants.study"
    with zipfile.ZipFile(released) as old:
        members = {name: old.read(name) for name in old.namelist()}
    name = "treebank/contexts.json.gz"
    contexts, manifest = json.loads(gzip.decompress(members[name])), json.loads(members[MANIFEST])
    contexts["sentences"][0][2][0] = "*T*-1"
    members[name] = gzip.compress(json.dumps(contexts).encode())
    manifest["sha256"][name] = hashlib.sha256(members[name]).hexdigest()
    with zipfile.ZipFile(tmp_path / "traced.study", "w") as traced:
        for name, member in (members | {MANIFEST: json.dumps(manifest)}).items():
            traced.writestr(name, member)
    before, after = (tkcore.load_study(path).bank for path in (released, tmp_path / "traced.study"))
    assert after.contexts[0].words == ("", *before.contexts[0].words[1:])


def test_a_match_has_the_codes_of_its_own_clause():
    corpus = corpus_of(HISTORICAL)
    table = corpus.search("NP-SBJ").head(3)
    codes = table[["CODING.1", "CODING.2", "CODING.3"]].fillna("").to_numpy().tolist()
    assert codes == [["main", "pronoun", ""], ["sub", "null", "x"], ["sub", "trace", "y"]]
    assert corpus.search("IP-SUB < (/^CODING/ < /^[^:]*:trace(:|$)/)")["words"].tolist() == ["go"] * 12
    assert corpus[0].metadata == {"CODING-IP-MAT": "main:pronoun", "ID": "TEXT,1.1"}
    like = query_for_fragment(corpus.matcher().searchable().index(), "(IP-SUB (NP-SBJ) (TO) (VB))")
    assert len(corpus.search(like)) == 12
    match = corpus.matches("TO")[0]
    assert match.tree.nodes().labels[match.nodes[0]] == "TO"


def test_a_label_that_the_corpus_lacks_is_told_with_every_count():
    corpus, query, note = corpus_of(PENN), "VP !< VBZ", "There is no label or word “VBZ”"
    study = tkcore.Study(tkcore.read(corpus))
    for count in (corpus.search, corpus.counts, study.concordance):
        with pytest.warns(UserWarning, match=note):
            count(query)
    variants = {"one": "VP !< VBZ < SBAR=part", "other": "VP < CD=part"}
    assert any(note in warning for warning in tkcore.read(corpus, variants=variants).warnings)
