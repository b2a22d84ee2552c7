"""Queries and recipes that suit the way a corpus is annotated."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tkcore.common.errors import InputError
from tkcore.queries import build_index
from tkcore.queries.grew.writer import arrow
from tkcore.queries.index.constituents import LABEL, ConstituentIndex
from tkcore.queries.index.dependencies import RELATION, DependencyIndex
from tkcore.queries.tregex.writer import description
from tkcore.tasks.options import Variant
from tkcore.tasks.variants.recipes import HISTORICAL_ENGLISH, PENN, RECIPES, UD_ENGLISH, Recipe
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree_sources import TreeSource, spread
from tkcore.views.tagsets import HISTORICAL, detect_tagset

UD = "UD"
_SAMPLE = 400
_ENGLISH_WORDS = frozenset({"the", "and", "you", "that", "what", "with", "it"})
_LEAST_ENGLISH_SHARE = 0.03
_COMMONEST, _MOST_ORDERS = 3, 20


class ReadyQuery(NamedTuple):
    title: str
    query: str


_UNIVERSAL = (
    ReadyQuery("A verb and its object", "pattern { verb -[obj]-> object }"),
    ReadyQuery("An object before its verb", "pattern { verb -[obj]-> object; object << verb }"),
    ReadyQuery(
        "A subject after its verb", "pattern { verb [upos=VERB]; verb -[nsubj]-> subject; verb << subject }"
    ),
    ReadyQuery("Passives", "pattern { verb -[aux:pass]-> auxiliary }"),
    ReadyQuery("Relative clauses", "pattern { noun -[acl:relcl]-> clause }"),
    ReadyQuery("An adjective and its noun", "pattern { noun -[amod]-> adjective }"),
)
_EXAMPLES = {
    PENN: (
        ReadyQuery("A verb and its object", "@VP < (/^VB/=verb $+ NP=object)"),
        ReadyQuery("A particle after the object", "@VP < /^VB/=verb < (NP=object $+ @PRT=particle)"),
        ReadyQuery(
            "Passives", "@VP < (/^VB/ < /^(is|are|was|were|be|been|being)$/) < (@VP < VBN=participle)"
        ),
        ReadyQuery("Relative clauses", "@NP < (@NP=head $++ (@SBAR=clause < @WHNP))"),
        ReadyQuery("Questions with a wh-phrase", "@SBARQ < /^WH/=phrase"),
        ReadyQuery("An adjective and its noun", "@NP < (/^JJ/=adjective $+ /^NN/=noun)"),
    ),
    HISTORICAL: (
        ReadyQuery("An object before a non-finite verb", "/^IP/ < (/^VBN?$/=verb $-- /^NP-OB1/=object)"),
        ReadyQuery("An object after a non-finite verb", "/^IP/ < (/^VBN?$/=verb $++ /^NP-OB1/=object)"),
        ReadyQuery("A subject after a finite verb", "/^IP-MAT/ < (/^VB[PD]/=verb $++ /^NP-SBJ/=subject)"),
        ReadyQuery("Negation after a finite verb", "/^IP/ < (/^VB[PD]/=verb $++ NEG=negation)"),
        ReadyQuery("Relative clauses", "/^NP/ < /^CP-REL/=clause"),
    ),
    UD: _UNIVERSAL,
    UD_ENGLISH: (
        *_UNIVERSAL,
        ReadyQuery(
            "A particle after the object",
            "pattern { verb -[obj]-> object; verb -[compound:prt]-> particle; object << particle }",
        ),
    ),
}


class Offers(NamedTuple):
    """What suits a corpus. `orders` are for pairs of sisters, the most variable first."""

    examples: tuple[ReadyQuery, ...]
    recipes: tuple[Recipe, ...]
    orders: tuple[Recipe, ...]


def offers_for(sentences: Sequence[Sentence], source: TreeSource) -> Offers:
    """Under an unknown tag set, the examples are made from the commonest labels."""
    index = build_index(spread(sentences, _SAMPLE), source)
    if isinstance(index, DependencyIndex):
        scheme, common, orders = _dependency_scheme(index), _common_relations(index), _dependent_orders(index)
    else:
        assert isinstance(index, ConstituentIndex)
        scheme, common, orders = _constituent_scheme(index), _common_phrases(index), _sister_orders(index)
    is_early_english = scheme == HISTORICAL and _is_english(index.column(LABEL).frequencies(), index)
    recipes = RECIPES.get(HISTORICAL_ENGLISH if is_early_english else scheme, ())
    return Offers(_EXAMPLES.get(scheme, common), recipes, orders)


def recipe_named(name: str, sentences: Sequence[Sentence], sources: Sequence[TreeSource]) -> Recipe:
    """For the first of the sources that can take it. The start of its title will do."""
    wanted, titles = _words(name), list[str]()
    for source in sources:
        _, recipes, orders = offers_for(sentences, source)
        if source.kind == "dependency":
            if relation := re.fullmatch(r"order of (\S+)", name.strip(), re.IGNORECASE):
                return _dependent_order(relation[1])
            recipes = RECIPES[UD_ENGLISH]  # The user knows the language better than a count of words does.
        for recipe in (*recipes, *orders):
            if wanted and _words(recipe.title)[: len(wanted)] == wanted:
                return recipe
        titles += (each.title for each in (*recipes, *orders[:_COMMONEST]))
    known = f"They can take: {'; '.join(dict.fromkeys(titles))}" if titles else "Give variants of your own"
    raise InputError(f"there is no recipe {name!r} for these trees. {known}")


def _words(title: str) -> list[str]:
    return re.findall(r"\w+", str(title).casefold())


def _dependent_order(relation: str) -> Recipe:
    link = f"head {arrow(relation)} dependent"
    variants = (
        Variant("dependent first", f"pattern {{ {link}; dependent << head }}"),
        Variant("head first", f"pattern {{ {link}; head << dependent }}"),
    )
    return Recipe(f"Order of {relation} and its head", f"{relation} before its head, or after it", variants)


def _dependent_orders(index: DependencyIndex) -> tuple[Recipe, ...]:
    words = np.flatnonzero(index.is_word & index.has_word_order)
    words = words[index.is_word[index.head[words]]]
    relations = index.column(RELATION).at(words).tolist()
    counts = Counter(zip(relations, (words < index.head[words]).tolist(), strict=True))
    names = sorted(
        set(relations) - {"punct"}, key=lambda name: (-min(counts[name, True], counts[name, False]), name)
    )
    return tuple(map(_dependent_order, names))


def _sister_orders(index: ConstituentIndex) -> tuple[Recipe, ...]:
    children: dict[int, list[str]] = {}
    for node in np.flatnonzero((index.arity > 0) & (index.parent >= 0)).tolist():
        if index.label(node)[:1].isalpha():
            children.setdefault(int(index.parent[node]), []).append(index.label(node))
    counts = Counter(
        (index.label(parent), *pair)
        for parent, own in children.items()
        for pair in combinations(own[:_MOST_ORDERS], 2)
    )
    rarer = Counter(
        {(top, a, b): min(count, counts[top, b, a]) for (top, a, b), count in counts.items() if a < b}
    )
    recipes = []
    for (top, a, b), _ in (+rarer).most_common(_MOST_ORDERS):
        variants = tuple(
            Variant(
                f"{first} first",
                f"{description(top)} < ({description(a)}=one {order} {description(b)}=other)",
            )
            for first, order in ((a, "$++"), (b, "$--"))
        )
        recipes.append(Recipe(f"Order of {a} and {b} in {top}", f"{a} before {b}, or after it", variants))
    return tuple(recipes)


def _is_english(forms: Mapping[str, int], index: ConstituentIndex | DependencyIndex) -> bool:
    english = sum(count for form, count in forms.items() if form.lower() in _ENGLISH_WORDS)
    return english >= _LEAST_ENGLISH_SHARE * int(index.is_word.sum())


def _constituent_scheme(index: ConstituentIndex) -> str:
    return detect_tagset([index.label(index.parent[leaf]) for leaf in index.leaves[:-1]]) or ""


def _dependency_scheme(index: DependencyIndex) -> str:
    relations = index.column(RELATION).frequencies()
    is_universal = "obj" in relations and "upos" in index.feature_names()
    if not is_universal or not index.has_word_order:
        return ""
    return UD_ENGLISH if _is_english(index.column("form").frequencies(), index) else UD


def _common_relations(index: DependencyIndex) -> tuple[ReadyQuery, ...]:
    relations = Counter(index.column(RELATION).frequencies())
    names = [name for name, _ in relations.most_common() if name.lower() not in ("root", "punct")]
    examples = [
        ReadyQuery(f"The relation {name}", f"pattern {{ head {arrow(name)} dependent }}")
        for name in names[:_COMMONEST]
    ]
    return tuple(examples) or (ReadyQuery("A word and its dependent", "pattern { head -> dependent }"),)


def _common_phrases(index: ConstituentIndex) -> tuple[ReadyQuery, ...]:
    inner = [node for node in range(len(index.parent)) if index.arity[node] and index.parent[node] >= 0]
    pairs = Counter((index.label(index.parent[node]), index.label(node)) for node in inner)
    return tuple(
        ReadyQuery(f"{child} under {parent}", f"{description(parent)} < {description(child)}=child")
        for (parent, child), _ in pairs.most_common(_COMMONEST)
    )
