"""Queries and recipes that suit the way a corpus is annotated."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tkcore.queries import build_index
from tkcore.queries.grew.writer import arrow
from tkcore.queries.index.constituents import ConstituentIndex
from tkcore.queries.index.dependencies import RELATION, DependencyIndex
from tkcore.queries.tregex.writer import description
from tkcore.tasks.variants.recipes import PENN, RECIPES, UD_ENGLISH, Recipe
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree_sources import TreeSource, spread
from tkcore.views.tagsets import HISTORICAL, detect_tagset

UD = "UD"
_SAMPLE = 400
_ENGLISH_WORDS = frozenset({"the", "and", "you", "that", "what", "with", "it"})
_LEAST_ENGLISH_SHARE = 0.03
_COMMONEST = 3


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
    examples: tuple[ReadyQuery, ...]
    recipes: tuple[Recipe, ...]


def offers_for(sentences: Sequence[Sentence], source: TreeSource) -> Offers:
    """Under an unknown tag set, the examples are made from the commonest labels."""
    index = build_index(spread(sentences, _SAMPLE), source)
    if isinstance(index, DependencyIndex):
        scheme, common = _dependency_scheme(index), _common_relations(index)
    else:
        assert isinstance(index, ConstituentIndex)
        scheme, common = _constituent_scheme(index), _common_phrases(index)
    return Offers(_EXAMPLES.get(scheme, common), RECIPES.get(scheme, ()))


def _constituent_scheme(index: ConstituentIndex) -> str:
    return detect_tagset([index.label(index.parent[leaf]) for leaf in index.leaves[:-1]]) or ""


def _dependency_scheme(index: DependencyIndex) -> str:
    relations = index.column(RELATION).frequencies()
    is_universal = "obj" in relations and "upos" in index.feature_names()
    if not is_universal or not index.has_word_order:
        return ""
    forms = index.column("form").frequencies()
    english = sum(count for form, count in forms.items() if form.lower() in _ENGLISH_WORDS)
    return UD_ENGLISH if english >= _LEAST_ENGLISH_SHARE * sum(forms.values()) else UD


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
