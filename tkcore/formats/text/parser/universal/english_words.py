"""The tags, lemmas and features of English words as the UD treebanks have them.

spaCy takes its features from the Penn tag alone, and so knows no mood or voice. The tree supplies them.
"""

from tkcore.formats.text.parser.universal.words import Word

_UPOS_BY_RELATION = {"cop": "AUX", "aux": "AUX", "aux:pass": "AUX", "compound:prt": "ADP"}
_UPOS_BY_TAG = {"WRB": "ADV", "WP$": "PRON", "NFP": "PUNCT"}
_LEMMAS = {
    **{"n't": "not", "n’t": "not", "ca": "can", "wo": "will", "'ll": "will", "’ll": "will"},
    **{"'ve": "have", "’ve": "have", "’re": "be", "’m": "be"},
}
_NOT_UNIVERSAL = {"PunctType", "PunctSide", "ConjType", "VerbType", "Aspect", "Hyph", "NounType", "AdvType"}
# The last word of a name that has a head.
_COMMON_NOUNS = frozenset(
    """academy act agency airport america assembly association avenue award bank bay beach bridge building
    castle center centre church city club coast college commission committee company conference congress
    council county court cup day department district empire festival force foundation garden government group
    hall hill hospital hotel house institute island lake league library market mountain museum news ocean
    office organization palace park party press prize project republic river road school sea service society
    square state station street system theatre times tower union university valley war""".split()  # noqa: SIM905
)


def is_common_noun(word: Word) -> bool:
    return word.xpos == "NNPS" or word.form.lower() in _COMMON_NOUNS


def retag(words: list[Word]) -> None:
    for word in words:
        word.upos = _upos(word)
        if word.upos in ("AUX", "PART"):
            word.lemma = _LEMMAS.get(word.form.lower(), word.lemma)
        for name in word.features.keys() & _NOT_UNIVERSAL:
            del word.features[name]
    for word in words:
        if word.xpos.startswith(("VB", "MD")):
            word.features = _of_verb(word)
        elif word.xpos.startswith("W") and word.upos != "SCONJ":
            word.features["PronType"] = "Rel" if _is_relative(word) else "Int"
        elif word.upos == "PART" and word.lemma == "not":
            word.features = {"Polarity": "Neg"}
        elif word.xpos == "PRP$":
            word.features |= {"Case": "Gen", "Poss": "Yes", "PronType": "Prs"}


def _upos(word: Word) -> str:
    if word.relation in _UPOS_BY_RELATION:
        return _UPOS_BY_RELATION[word.relation]
    if word.xpos == "IN" and word.relation in ("mark", "case"):
        return "SCONJ" if word.relation == "mark" else "ADP"
    if word.upos == "AUX" and word.lemma in ("have", "do", "get") and word.first("obj", "xcomp"):
        return "VERB"
    return _UPOS_BY_TAG.get(word.xpos, word.upos)


def _of_verb(verb: Word) -> dict[str, str]:
    clause = verb.head if verb.head and verb.upos == "AUX" and verb.relation[:3] in ("aux", "cop") else verb
    if verb.xpos == "MD":
        return {"VerbForm": "Fin"}
    if verb.xpos == "VB":
        return (
            {"Mood": "Imp", "Person": "2", "VerbForm": "Fin"}
            if _is_order(verb, clause)
            else {"VerbForm": "Inf"}
        )
    if verb.xpos == "VBG":
        return {"Tense": "Pres", "VerbForm": "Part"}
    if verb.xpos == "VBN":
        is_passive = verb.upos == "VERB" and (verb.first("aux:pass") or not verb.first("aux"))
        return {"Tense": "Past", "VerbForm": "Part"} | ({"Voice": "Pass"} if is_passive else {})
    if verb.form.lower() == "do" and clause is not verb and _is_order(verb, clause):
        return {"Mood": "Imp", "Person": "2", "VerbForm": "Fin"}
    finite = {"Mood": "Ind", "Tense": "Past" if verb.xpos == "VBD" else "Pres", "VerbForm": "Fin"}
    return finite | ({"Number": "Sing", "Person": "3"} if verb.xpos == "VBZ" else _agreement(clause))


def _is_order(verb: Word, clause: Word) -> bool:
    """A main clause with no subject, and no auxiliary but "do"."""
    while not clause.first("nsubj", "nsubj:pass", "csubj", "expl", "mark"):
        if any(each.form.lower() != "do" and each is not verb for each in clause.below("aux")):
            return False
        if not clause.head or clause.relation in ("parataxis", "ccomp"):
            return any(each.xpos == "VB" for each in (clause, *clause.below("cop", "aux:pass")))
        if clause.relation != "conj":
            return False
        clause = clause.head
    return False


def _agreement(clause: Word) -> dict[str, str]:
    while not (subject := clause.first("nsubj", "nsubj:pass")) and clause.relation == "conj" and clause.head:
        clause = clause.head
    if not subject:
        return {}
    number = "Plur" if subject.first("conj") else subject.features.get("Number")
    return {"Person": subject.features.get("Person", "3")} | ({"Number": number} if number else {})


def _is_relative(word: Word) -> bool:
    """Whether the nearest clause above it is a relative one."""
    above = word.head
    while above and above.relation in ("nsubj", "nsubj:pass", "obj", "obl", "nmod", "xcomp"):
        above = above.head
    return word.form.lower() == "that" or (above is not None and above.relation == "acl:relcl")
