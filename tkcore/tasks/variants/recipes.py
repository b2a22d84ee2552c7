"""Ready queries for well-known choices."""

from typing import NamedTuple

from tkcore.tasks.options import Variant

PENN, UD_ENGLISH, HISTORICAL_ENGLISH = "Penn", "UD English", "Penn historical English"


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


def _genitives(s: str, of: str) -> Recipe:
    variants = (Variant("of", of), Variant("s", s))
    return Recipe("Genitive alternation", "the name of the town, or the town's name", variants)


def _relatives(that: str, which: str, zero: str) -> Recipe:
    variants = (Variant("that", that), Variant("which", which), Variant("zero", zero))
    return Recipe(
        "Relative that, which or zero", "the book that I read, which I read, or just I read", variants
    )


def _negatives(do: str, simple: str) -> Recipe:
    variants = (Variant("simple", simple), Variant("with do", do))
    return Recipe("Negative do", "I know not, or I do not know", variants)


def _contractions(full: str, short: str) -> Recipe:
    return Recipe(
        "Contraction", "she is here, or she's here", (Variant("full", full), Variant("short", short))
    )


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

_UD_HEAD = "head [upos=NOUN]; possessor [upos=NOUN|PROPN]"
# Only where the clause has a subject of its own and follows no comma or preposition are all three possible.
_UD_RELATIVE = "head [upos=NOUN]; head -[acl:relcl]-> verb; verb -[1=nsubj]-> subject; head << subject"
_UD_RESTRICTIVE = (
    "without { subject [PronType=Rel] }\n"
    'without { comma [form=","]; head << comma; comma << subject }\n'
    "without { preposition [upos=ADP]; head < preposition }"
)
_UD_RELATIVISER = "word [form=/{}/i]; head << word; word << subject; verb ->> word"
_UD_NEGATED = (
    "verb [upos=VERB]; verb -[nsubj]-> subject; verb -[advmod]-> negation; negation [form=/not|n.t/i]"
)
_UD_AUXILIARY = (
    "predicate -[1=aux|cop]-> auxiliary; predicate -[1=nsubj|expl]-> subject; subject << auxiliary; "
    "auxiliary [lemma=be|have|will|would, form=/{}/i]"
)
_UD_CONTRACTIBLE = (
    "without { negation [form=/n.t/i]; auxiliary < negation }\nwithout { predicate << auxiliary }"
)
_PENN_RELATIVE = "/^NP/ <1 /^NP/=head <2 (/^SBAR/ {} (S < (/^NP/=subject !<: /^-NONE-$/ $++ /^VP/)))"
_PENN_NOT = "<2 (RB=negation < /(?i)^(not|n't)$/)"
_PENN_DO = "do|does|did|doth|dost|didst"
_PENN_NO_DO = f"{_PENN_DO}|am|is|are|art|ai|was|were|have|has|hath|hast|had|['’].*"
# Before a participle, 's may be is or has, so those places are left out on both sides.
_PENN_AUXILIARY = (
    "/^NP/=subject $+ (/^VP/ <1 (/^(VB[ZP]|MD)$/ < /(?i)^({})$/) !<2 (RB < /^n.t$/) "
    "!< (/^VP/ < VBN) <- /^(VP|NP|ADJP|PP)/=predicate)"
)
_HISTORICAL_CLAUSE = "/^IP-(MAT|SUB)/ < /^NP-SBJ/=subject"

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
        _genitives(
            "/^NP/ <1 (/^NP/=possessor <- POS=marker) <- /^NNS?$/=head",
            "/^NP/ <1 (/^NP/ <1 (DT < /^[Tt]he$/) <- /^NNS?$/=head) "
            "<2 (/^PP/ <1 (IN < of) <2 (/^NP/=possessor !<: PRP))",
        ),
        _relatives(
            _PENN_RELATIVE.format("<1 (/^WHNP/ <: (__ < that)) <2"),
            _PENN_RELATIVE.format("<1 (/^WHNP/ <: (__ < which)) <2"),
            _PENN_RELATIVE.format("[<: S | <1 (/^WHNP/ <: /^-NONE-$/)] <"),
        ),
        _negatives(
            f"/^NP/=subject $++ (/^VP/ <1 (/^VB/ < /(?i)^({_PENN_DO})$/) {_PENN_NOT} < (/^VP/ <1 VB=verb))",
            f"/^NP/=subject $++ (/^VP/ <1 (/^VB[PZD]$/=verb !< /(?i)^({_PENN_NO_DO})$/) {_PENN_NOT})",
        ),
        _contractions(_PENN_AUXILIARY.format("am|is|are|will"), _PENN_AUXILIARY.format("['’](m|s|re|ll)")),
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
        _genitives(
            f"pattern {{ {_UD_HEAD}; head -[nmod:poss]-> possessor; possessor -[case]-> marker }}",
            f"pattern {{ {_UD_HEAD}; head -[nmod]-> possessor; possessor -[case]-> marker; "
            "marker [form=/of/i]; head -[det]-> the; the [form=/the/i] }",
        ),
        _relatives(
            f"pattern {{ {_UD_RELATIVE}; {_UD_RELATIVISER.format('that')} }}\n{_UD_RESTRICTIVE}",
            f"pattern {{ {_UD_RELATIVE}; {_UD_RELATIVISER.format('which')} }}\n{_UD_RESTRICTIVE}",
            f"pattern {{ {_UD_RELATIVE} }}\nwithout {{ {_UD_RELATIVISER.format('that|wh.*|how')} }}\n"
            f"{_UD_RESTRICTIVE}",
        ),
        _negatives(
            f"pattern {{ {_UD_NEGATED}; verb -[aux]-> do; do [lemma=do]; do << negation }}",
            f"pattern {{ {_UD_NEGATED}; verb << negation }}\nwithout {{ verb -[1=aux]-> * }}\n"
            "without { verb [lemma=be|do|have] }",
        ),
        _contractions(
            f"pattern {{ {_UD_AUXILIARY.format('am|is|are|have|has|had|will|would')} }}\n{_UD_CONTRACTIBLE}",
            f"pattern {{ {_UD_AUXILIARY.format('[^a-z](m|s|re|ve|d|ll)')} }}\n{_UD_CONTRACTIBLE}",
        ),
    ),
    HISTORICAL_ENGLISH: (
        _negatives(
            f"{_HISTORICAL_CLAUSE} < (/^DO[PD]$/ $++ NEG=negation $++ VB=verb)",
            f"{_HISTORICAL_CLAUSE} < (/^VB[PD]$/=verb $++ NEG=negation)",
        ),
    ),
}
READY_QUERIES = {query for recipes in RECIPES.values() for each in recipes for _, query in each.variants}
