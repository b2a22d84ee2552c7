"""Choices: their enumeration and queries beside the search engine, and their test beside a slow one."""

import numpy as np
import pandas as pd
import pytest

import tkcore
from tests.analysis.corpora import bank_of, findings_of
from tkcore import Query
from tkcore.analysis.findings.controls import DEFAULT
from tkcore.analysis.findings.permutations.by_example import ADDED_VARIANCE
from tkcore.analysis.findings.permutations.max_t import extremes_of
from tkcore.patterns.choices.choice import Choice
from tkcore.patterns.choices.endings import find_endings

STEMS = ["walk", "talk", "sing", "read", "call", "look", "turn", "help", "work", "seek", "lead", "send"]


def conllu(random, omits, is_inverted, is_past):
    """A verb with an object, and perhaps a subject and a negation. Adverbs hide what is omitted."""
    verb = str(random.choice(STEMS))
    person = random.integers(1, 4)
    feats = f"Person={person}|Tense={'Past' if is_past else 'Pres'}"
    pronoun = str(random.choice(["you", "we", "You"]))
    subject = [(pronoun, pronoun.lower(), "PRON", "_", random.choice(["nsubj", "nsubj:pass"]))] * (not omits)
    negation = [("not", "not", "PART", "Polarity=Neg", "advmod")] * (random.random() < 0.3)
    pair = [(verb, verb, "VERB", feats, "root"), ("it", "it", random.choice(["PRON", "NOUN"]), "_", "obj")]
    adverbs = [("now", "now", "ADV", "_", "obl")] * (random.integers(4) + omits)
    words = [*subject, *negation, *pair[:: -1 if is_inverted else 1], *adverbs]
    head = [each[4] for each in words].index("root") + 1
    return "".join(
        f"{n}\t{form}\t{lemma}\t{tag}\t_\t{own}\t{0 if n == head else head}\t{relation}\t_\t_\n"
        for n, (form, lemma, tag, own, relation) in enumerate(words, 1)
    )


def brackets(random, is_old):
    verb = f"{random.choice(STEMS)}{'eth' if is_old else 's'}"
    subject = random.choice(["(NP-SBJ (PRP He))", "(NP-SBJ-1 (DT the) (NN S))", "(NP-SBJ (-NONE- *-1))", ""])
    rest = ["(NP (PRP it))", "(PP-LOC (IN in) (NP (NN town)))", f"(VP (TO to) (VB {random.choice(STEMS)}))"]
    return f"(S {subject} (VP (VBZ {verb}) {' '.join(random.permutation(rest)[: random.integers(4)])}) (. .))"


def write(folder, kind):
    """Class a omits subjects and puts objects first, or says *-eth*. Each text has twenty sentences."""
    random = np.random.default_rng(0)
    for text in range(24):
        label, chance = "ab"[text % 2], [0.7, 0.2][text % 2]
        draws = random.random((20, 3)) < chance
        if kind == "conllu":
            content = f"# newdoc id = {label}{text}\n" + "\n".join(conllu(random, *each) for each in draws)
        else:
            content = "\n".join(brackets(random, each[0]) for each in draws)
        (folder / f"{label}_{text}.{kind}").write_text(content + "\n", encoding="utf-8")
    return folder


def study_of(folder, view="grammar"):
    return tkcore.Study(tkcore.read(folder, label="file.1", view=view))


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {kind: write(tmp_path_factory.mktemp(kind), kind) for kind in ("conllu", "mrg")}


@pytest.fixture(scope="module")
def words(folders):
    return study_of(folders["conllu"])


@pytest.mark.parametrize(
    ("kind", "view"),
    [("conllu", "grammar"), ("conllu", "no-words,coarse-tags"), ("mrg", "all"), ("mrg", "grammar,no-empty")],
)
def test_every_choice_is_counted_as_its_query_finds_it(folders, kind, view):
    analysis = study_of(folders[kind], view).analysis
    matcher, choices = analysis.matcher, analysis.findings.choices
    assert len(choices) > 30

    def counts(pattern):
        return np.bincount(matcher.matches(pattern).positions, minlength=len(matcher.bank)).tolist()

    for column in np.random.default_rng(0).permutation(len(choices))[:60]:
        choice, shares = Choice(str(choices.terms[column])), choices.shares(np.array([column]))
        hits, trials = shares.hits.toarray()[:, 0], shares.trials.toarray()[:, 0]
        assert counts(choice) == counts(Query(choice.as_query(matcher, "")[0])) == hits.tolist(), choice
        assert counts(Query(choice.opposite.as_query(matcher, "")[0])) == (trials - hits).tolist(), choice
        assert counts(Query(choice.scope_query(matcher))) == trials.tolist(), choice


@pytest.mark.parametrize("kind", ["conllu", "mrg"])
def test_the_query_of_a_candidate_fragment_finds_exactly_its_matches(folders, kind):
    analysis = study_of(folders[kind]).analysis
    matcher, patterns = analysis.matcher, analysis.findings.candidates.patterns
    for pattern in patterns[:: len(patterns) // 50]:
        query = Query(pattern.as_query(matcher, "a")[0])
        assert matcher.matches(query).positions.tolist() == matcher.matches(pattern).positions.tolist(), query


def test_an_absence_an_order_and_a_single_feature_are_found_and_named(words, folders):
    table = words.findings("a").set_index("name")
    assert table.loc["Object before its verb", "topic"] == "word order"
    assert table.loc["Of verbs, those in a past form", "topic"] == "tense and mood"
    card = table.loc["Of verbs, those without a subject"]
    assert card["share"] > 0.6 > 0.3 > card["other_share"]
    assert card["example"] and card["rival_example"]
    found, scope = (tkcore.search(folders["conllu"], card[each]) for each in ("query", "scope"))
    assert len(scope) == card["places"] + card["other_places"] == 480
    assert len(found) == card["trees"] + card["other_trees"] == len(words.concordance(card["fragment"]))
    assert words.shares(card["fragment"])["share"].tolist() == [card["share"], card["other_share"]]
    assert set(words.findings("a", topic="Word order")["topic"]) == {"word order"}
    with pytest.raises(tkcore.InputError, match="The topics are: word order, negation"):
        words.findings(topic="wordorder")


def test_without_features_endings_serve(folders):
    assert "of VBZ: (ends eth)" in study_of(folders["mrg"]).findings("a")["fragment"].tolist()
    assert study_of(folders["mrg"], "no-words").findings("a").empty
    forms = {"V": [stem + ending for stem in STEMS for ending in ("", "eth", "ing")], "N": ["thing", "king"]}
    assert find_endings(forms) == {"V": ["eth", "ing"], "N": []}


def test_a_name_and_a_star_are_kept(words, tmp_path):
    choice = "of VERB: no (has nsubj)"
    study = words.with_name(choice, "Null subject").with_note("a", choice, starred=True)
    study.findings()
    tkcore.save_study(study, tmp_path / "a.study")
    reopened = tkcore.load_study(tmp_path / "a.study")
    assert reopened.findings("a").set_index("fragment").loc[choice, "name"] == "Null subject"
    assert reopened.annotations["a", choice, 0].starred
    assert "Null subject" not in reopened.with_name(choice, "").findings("a")["name"].tolist()


def test_a_linguists_own_file_adds_names_and_a_broken_one_is_named(folders, tmp_path, monkeypatch):
    monkeypatch.setenv("TKCORE_HOME", str(tmp_path))
    (tmp_path / "grammar").mkdir()
    file = tmp_path / "grammar" / "mine.toml"
    query = "pattern { V [upos=VERB] } without { V -[1=nsubj]-> S }"
    file.write_text(
        f"[labels.valency]\nobj = 'patient'\n[[constructions]]\n"
        f"name = 'Pro-drop'\ntopic = 'valency'\nquery = '{query}'"
    )
    study = study_of(folders["conllu"])
    assert "Pro-drop" in study.findings("a", topic="valency")["name"].tolist()
    assert "Patient before its verb" in study.findings("a")["name"].tolist()
    file.write_text("[[constructions]]\nname = 'Pro-drop'")
    with pytest.raises(tkcore.InputError, match=r"mine\.toml.*topic"):
        study_of(folders["conllu"]).findings()


def test_the_words_of_a_slot(words):
    table = words.slots("of VERB: (has nsubj)").set_index(["slot", "word"])
    you = len(words.concordance('pattern { X [lemma="you"] }'))
    row = table.xs("you", level="word").iloc[0]
    subjects = len(words.concordance("of VERB: (has nsubj)"))
    assert (row["matches"], row["share"]) == (you, you / subjects)
    assert row["expected"] == pytest.approx(subjects * you / sum(words.bank.lengths()))
    assert row["log_likelihood"] > 100


def test_the_statistic_of_a_choice_among_sentences():
    random = np.random.default_rng(1)
    findings = findings_of(bank_of([brackets(random, False) for _ in range(300)], list("abc" * 100)))
    test, shares = findings.test(()), findings.choices.shares(np.array([3]))
    hits, trials = shares.hits.toarray()[:, 0], shares.trials.toarray()[:, 0]
    surplus = hits - trials * hits.sum() / trials.sum()
    found = extremes_of(test.permutations, shares, np.zeros(3))
    for arrangement in (0, 5):
        sides = [test.permutations.labels[:, arrangement] == number for number in range(3)]
        own = np.array([trials[side].sum() / trials.sum() for side in sides])
        sums = np.array([surplus[side].sum() for side in sides])
        expected = sums / np.sqrt((surplus**2).sum() * own * (1 - own) + ADDED_VARIANCE)
        assert found.largest[arrangement] == pytest.approx(abs(expected), abs=1e-3)


def test_shares_between_like_examples_are_mantel_and_haenszels(words):
    findings = words.analysis.findings
    shares, cells = findings.choices.shares(np.array([0])), findings.test(DEFAULT).controls.cells
    inside = np.array(words.bank.labels) == "a"
    counts = {"hits": shares.hits.toarray()[:, 0], "trials": shares.trials.toarray()[:, 0]}
    table = pd.DataFrame(counts).groupby([cells, inside]).sum().unstack().replace(0, np.nan)
    weights = table["trials"].prod(axis=1, skipna=False) / table["trials"].sum(axis=1)
    expected = (table["hits"].fillna(0) / table["trials"]).mul(weights, axis=0).sum() / weights.sum()
    assert np.ravel(shares.by_side(inside, cells, np.array([False])).compared()) == pytest.approx(
        [expected[True], expected[False]]
    )


def test_a_wildcard_is_refused_where_a_query_is_only_counted(folders):
    with pytest.raises(tkcore.InputError, match="no wildcard"):
        study_of(folders["mrg"]).statistics("NP*")
