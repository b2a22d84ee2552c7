"""Random Grew requests on random sentences, against a matcher that tries every assignment of words."""

import re
from itertools import combinations, product

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.queries.samples import tiny_pieces, word_index
from tkcore.queries import explain_no_matches, search


@st.composite
def sentences(draw):
    """Each word is a dict, after the anchor. The trees need not be projective, or have one root."""
    attached = [0]
    words = {0: {"form": "__0__"}}
    for word in draw(st.permutations(range(1, draw(st.integers(1, 5)) + 1))):
        words[word] = {
            "form": draw(st.sampled_from(["x", "y", "xy"])),
            "upos": draw(st.sampled_from("NV")),
            "head": draw(st.sampled_from(attached[::-1])),
            "relation": draw(st.sampled_from(["obj", "obl", "obl:tmod"])),
            **draw(st.sampled_from([{}, {"Case": "Nom"}, {"Case": "Acc"}])),
        }
        attached.append(word)
    return [words[position] for position in sorted(words)]


def spelt(sentence):
    return " ".join(
        f"{w['form']}//{w['upos']}/{'Case=' + w['Case'] if 'Case' in w else ''}/{w['head']}/{w['relation']}"
        for w in sentence[1:]
    )


def edge(s, a, b, label=".*"):
    return s[b].get("head") == a and bool(re.fullmatch(label, s[b]["relation"]))


def path(s, a, b):
    return b != 0 and (s[b]["head"] == a or path(s, a, s[b]["head"]))


# Each clause, about the words {0} and {1}, with its meaning for their positions in a sentence.
BINDING = {
    "{0} []": lambda s, a, b: True,
    "{0} [upos=V]": lambda s, a, b: s[a].get("upos") == "V",
    "{0} [upos=N|V, !Case]": lambda s, a, b: a > 0 and "Case" not in s[a],
    "{0} [Case<>Nom]": lambda s, a, b: s[a].get("Case") == "Acc",
    '{0} [Case]|[form="y"]': lambda s, a, b: "Case" in s[a] or s[a]["form"] == "y",
    '{0} [form=re"x.?"]': lambda s, a, b: s[a]["form"] in ("x", "xy"),
    "{0} [form=/X/i]": lambda s, a, b: s[a]["form"] == "x",
    "{0} -> {1}": edge,
    "{0} -[obj|obl]-> {1}": lambda s, a, b: edge(s, a, b, "obj|obl"),
    "{0} -[^obl]-> {1}": lambda s, a, b: edge(s, a, b, "obj|obl:tmod"),
    "e: {0} -[1=obl]-> {1}": lambda s, a, b: edge(s, a, b, "obl.*"),
    "{0} -[1=obl, !2]-> {1}": lambda s, a, b: edge(s, a, b, "obl"),
    "{0} ->> {1}": path,
    "{0} < {1}": lambda s, a, b: a + 1 == b,
    "{0} > {1}": lambda s, a, b: a == b + 1,
    "* -[obj]-> {0}": lambda s, a, b: s[a].get("relation") == "obj",
    "* -> {0}": lambda s, a, b: a > 0,
    "{0} -[obl]-> *": lambda s, a, b: any(edge(s, a, c, "obl") for c in range(len(s))),
}
CONSTRAINING = {
    "{0} << {1}": lambda s, a, b: a < b,
    "{0} >> {1}": lambda s, a, b: a > b,
    "{0}.__id__ < {1}.__id__": lambda s, a, b: a < b,
    "length({0},{1}) <= 2": lambda s, a, b: abs(a - b) <= 2,
    "delta({0},{1}) = -1": lambda s, a, b: b - a == -1,
    "{0}.form = {1}.form": lambda s, a, b: s[a]["form"] == s[b]["form"],
    "{0}.Case <> {1}.Case": lambda s, a, b: {s[a].get("Case"), s[b].get("Case")} == {"Nom", "Acc"},
    '{0}.upos = "N"': lambda s, a, b: s[a].get("upos") == "N",
    "!{0}.Case": lambda s, a, b: "Case" not in s[a],
}
MEANINGS = BINDING | CONSTRAINING


def mentioned(clauses):
    return list(dict.fromkeys(word for clause, *pair in clauses for word in pair[: 1 + ("{1}" in clause)]))


def random_clauses(random, pool, known):
    clauses = [(random.choice(list(BINDING)), *random.sample(pool, 2)) for _ in range(random.randint(1, 2))]
    words = sorted({*known, *mentioned(clauses)})
    for _ in range(random.randint(0, 1)):
        pair = random.sample(words, 2) if len(words) > 1 else words * 2
        clauses.insert(random.randint(0, len(clauses)), (random.choice(list(CONSTRAINING)), *pair))
    return clauses


def assignments(sentence, clauses, given_words):
    new = [word for word in mentioned(clauses) if word not in given_words]
    for positions in product(range(len(sentence)), repeat=len(new)):
        at = given_words | dict(zip(new, positions, strict=True))
        distinct = all(at[a] != at[b] for a, b in combinations(at, 2) if "$" not in a + b)
        if distinct and all(MEANINGS[clause](sentence, at[a], at.get(b)) for clause, a, b in clauses):
            yield at


def item(keyword, clauses):
    return f"{keyword} {{ {'; '.join(clause.format(a, b) for clause, a, b in clauses)} }}"


@settings(max_examples=40)
@given(st.lists(sentences(), min_size=2, max_size=4), st.randoms(use_true_random=True))
def test_requests_agree_with_the_naive_matcher(corpus, random):
    with tiny_pieces():
        index = word_index(list(map(spelt, corpus)))
        for _ in range(5):
            pattern = random_clauses(random, ["A", "B", random.choice(["C", "C$"])], [])
            names = mentioned(pattern)
            filters = [
                (random.choice(["with", "without"]), random_clauses(random, [*names, "X", "Y$"], names))
                for _ in range(random.randint(0, 2))
            ]
            request = " ".join([item("pattern", pattern), *(item(*each) for each in filters)])
            expected = [
                (number, *(at[name] for name in names))
                for number, sentence in enumerate(corpus)
                for at in assignments(sentence, pattern, {})
                if all(any(assignments(sentence, clauses, at)) == (key == "with") for key, clauses in filters)
            ]
            matches = search(index, request)
            columns = [(matches.named[name] - index.starts[matches.sentence]).tolist() for name in names]
            assert sorted(zip(matches.sentence.tolist(), *columns, strict=True)) == expected, request
        assert (explain_no_matches(index, request) == "") == bool(expected)


@given(sentences())
def test_a_word_covers_what_depends_on_it(sentence):
    index = word_index(["x//N//0/obj", spelt(sentence)])
    for word in range(len(sentence)):
        below = [
            other - 1 for other in range(1, len(sentence)) if other == word or path(sentence, word, other)
        ]
        assert index.positions(index.starts[1] + word) == below
