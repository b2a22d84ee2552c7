"""Ready queries for three well-known choices in English."""

from typing import NamedTuple

from tkcore.tasks.options import Variant

PENN, UD_ENGLISH = "Penn", "UD English"


class Recipe(NamedTuple):
    title: str
    example: str
    variants: tuple[Variant, ...]


def _particles(joined: str, split: str) -> Recipe:
    variants = (Variant("joined", joined), Variant("split", split))
    return Recipe("Particle placement", "picked up the book, or picked the book up", variants)


def _complementisers(that: str, zero: str) -> Recipe:
    variants = (Variant("that", that), Variant("zero", zero))
    return Recipe("That-omission", "I think that it works, or I think it works", variants)


def _datives(double: str, prepositional: str) -> Recipe:
    variants = (Variant("double object", double), Variant("prepositional", prepositional))
    return Recipe("Dative alternation", "gave her the book, or gave the book to her", variants)


def _penn_object(name: str) -> str:
    """Neither an adverbial, such as NP-TMP, nor the trace of a phrase that stands elsewhere."""
    return rf"(/^NP(-\d+)?$/={name} !<: /^-NONE-$/)"


# Verbs that allow both datives. Others, as in "took the dog to the vet", offer no choice.
_DATIVE_LEMMAS = (
    "give|send|offer|show|tell|bring|sell|pay|teach|lend|hand|grant|owe|award|assign|promise|feed|write"
)
_IRREGULAR_FORMS = "(giv|promis|writ|ow)ing|written|gave|sent|told|brought|sold|paid|taught|lent|fed|wrote"
_DATIVE_FORMS = f"(?i)^(({_DATIVE_LEMMAS})(s|es|d|ed|n|ing)?|{_IRREGULAR_FORMS})$"
_PENN_VERB = "/^VP/ <1 /^VB/=verb"
_PENN_DATIVE_VERB = f"/^VP/ <1 (/^VB/=verb < /{_DATIVE_FORMS}/)"

_UD_PARTICLE = "verb -[obj]-> object; verb -[compound:prt]-> particle"
_UD_CLAUSE = "verb [upos=VERB]; verb -[ccomp]-> clause; verb << clause; clause -[1=nsubj|expl]-> *"
# Questions and quotations cannot take "that". Both variants leave them out, so that they stay alike.
_UD_STATEMENT = (
    "without { clause [PronType=Int] }\n"
    "without { clause ->> wh; wh [PronType=Int|Rel]; wh << clause }\n"
    'without { clause -[punct]-> quote; quote [form="\\""|"“"] }'
)
_UD_DATIVE = f"verb [lemma={_DATIVE_LEMMAS}]; verb -[obj]-> theme; verb << theme"

RECIPES = {
    PENN: (
        _particles(
            f"{_PENN_VERB} <2 /^PRT/=particle <3 {_penn_object('object')}",
            f"{_PENN_VERB} <2 {_penn_object('object')} <3 /^PRT/=particle",
        ),
        _complementisers(
            f"{_PENN_VERB} < (SBAR <1 (IN < /^[Tt]hat$/) <2 S=clause)",
            f"{_PENN_VERB} < (SBAR [<: S=clause | <1 (/^-NONE-$/ < /^0$/) <2 (S=clause !<: /^-NONE-$/)])",
        ),
        _datives(
            f"{_PENN_DATIVE_VERB} <2 {_penn_object('recipient')} <3 {_penn_object('theme')}",
            f"{_PENN_DATIVE_VERB} <2 {_penn_object('theme')} "
            f"<3 (/^PP/ <1 (TO|IN < to) <2 {_penn_object('recipient')})",
        ),
    ),
    UD_ENGLISH: (
        _particles(
            f"pattern {{ {_UD_PARTICLE}; verb << particle; particle << object }}",
            f"pattern {{ {_UD_PARTICLE}; verb << object; object << particle }}",
        ),
        _complementisers(
            f"pattern {{ {_UD_CLAUSE}; clause -[mark]-> that; that [form=/that/i] }}\n{_UD_STATEMENT}",
            f"pattern {{ {_UD_CLAUSE} }}\nwithout {{ clause -[mark]-> marker }}\n{_UD_STATEMENT}",
        ),
        _datives(
            f"pattern {{ {_UD_DATIVE}; verb -[iobj]-> recipient; verb << recipient }}",
            f"pattern {{ {_UD_DATIVE}; verb -[1=obl]-> recipient; verb << recipient; "
            "recipient -[case]-> to; to [form=/to/i] }",
        ),
    ),
}
READY_QUERIES = {query for recipes in RECIPES.values() for each in recipes for _, query in each.variants}
