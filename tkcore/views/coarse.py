"""Merge what a known tag set subdivides: case, the forms of a finite verb, and kinds of clause."""

import re
from collections.abc import Callable, Iterable

from tkcore.views.tagsets import HISTORICAL

FINITE = "-FIN"
_FINITE_STEM = r"\1" + FINITE
# What a clause keeps of its label: its grammatical function, and any index.
_KEPT_BY_A_CLAUSE = re.compile(r"(?:-(?:SBJ|OB[123J]|PRD|LGS)|[-=]\d+)(?=[-=]|$)")

# Present or past, with or without a mood, or imperative. The bare stem is an infinitive.
_HISTORICAL_VERB = re.compile(r"\b(VB|BE|DO|HV|MD|RD|AX)(?:[PD][ISH]?|I)(?![A-Z])")
# IcePaHC writes N-D and YCOE N^D, but YCOE's ADV^D is an adverb of direction.
_HISTORICAL_CASE = re.compile(r"(?<=[\w$])-[NADG](?=[-=]|$)|(?<!ADV)\^[NADGI](?![A-Z])")
# YCOE has case on phrases too. Only that of a noun phrase tells subject from object, so it stays.
_AGREEING_PHRASE = re.compile(r"W?(?:ADJ|Q|NUM|PT)[PX]+-")
_PHRASE_CASE = re.compile(r"-(?:NOM|ACC|GEN|DAT|INS)\b")
_HISTORICAL_CLAUSE = re.compile(r"(IP|CP)X?(?=[-=]|$)")

_PENN_VERB = re.compile(r"^(VB)[DPZ]\b")
_PENN_CLAUSE = re.compile(r"(SBAR|S)(?:Q|INV)?(?=[-=]|$)")

_STTS_VERB = re.compile(r"^(V[VAM])(?:FIN|IMP)\b")

# Other schemes use colons too, but SUD's `comp:obj` is no subtype of an object.
_UD_SUBTYPE = re.compile(
    r"^(acl|advcl|advmod|amod|appos|aux|case|cc|ccomp|clf|compound|conj|cop|csubj|dep|det|discourse"
    r"|dislocated|expl|fixed|flat|goeswith|iobj|list|mark|nmod|nsubj|nummod|obj|obl|orphan|parataxis"
    r"|punct|reparandum|root|vocative|xcomp):.+"
)


def coarse_tag(label: str, tagsets: Iterable[str]) -> str:
    """A tag or a phrase's label. One that these tag sets do not subdivide stays as it is."""
    for name in tagsets:
        if name in _MERGERS:
            label = _MERGERS[name](label)
    return label


def coarse_relation(relation: str) -> str:
    return _UD_SUBTYPE.sub(r"\1", relation)


def _historical(label: str) -> str:
    if clause := _HISTORICAL_CLAUSE.match(label):
        return _plain_clause(clause)
    if _AGREEING_PHRASE.match(label):
        label = _PHRASE_CASE.sub("", label)
    return _HISTORICAL_VERB.sub(_FINITE_STEM, _HISTORICAL_CASE.sub("", label))


def _penn(label: str) -> str:
    clause = _PENN_CLAUSE.match(label)
    return _plain_clause(clause) if clause else _PENN_VERB.sub(_FINITE_STEM, label)


def _stts(label: str) -> str:
    return _STTS_VERB.sub(_FINITE_STEM, label)


def _plain_clause(clause: re.Match[str]) -> str:
    return clause[1] + "".join(_KEPT_BY_A_CLAUSE.findall(clause.string))


_MERGERS: dict[str, Callable[[str], str]] = {HISTORICAL: _historical, "Penn": _penn, "STTS": _stts}
