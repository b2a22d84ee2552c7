"""From the TIGER labels of spaCy's German models to Universal Dependencies.

There, an auxiliary heads its verb, a preposition its noun and a conjunction its conjunct.
"""

from tkcore.formats.text.parser.universal.words import NOMINAL, Word, hang_from_first, rename, top_down

_NAMES = {
    **dict.fromkeys(("ac", "cm"), "case"),
    **dict.fromkeys(("adc", "nmc"), "compound"),
    **dict.fromkeys(("ag", "mnr", "pg"), "nmod"),
    **dict.fromkeys(("ams", "cvc", "op"), "obl"),
    **dict.fromkeys(("cd", "ju"), "cc"),
    **dict.fromkeys(("cp", "pm"), "mark"),
    **dict.fromkeys(("da", "og", "oa2"), "obl:arg"),
    **dict.fromkeys(("ep", "ph"), "expl"),
    **dict.fromkeys(("par", "rs"), "parataxis"),
    **dict.fromkeys(("pnc", "uc"), "flat"),
    **{"app": "appos", "avc": "fixed", "cj": "conj", "dm": "discourse", "ng": "advmod", "oa": "obj"},
    **{"pd": "xcomp", "rc": "acl:relcl", "sb": "nsubj", "sbp": "obl:agent", "svp": "compound:prt"},
    "vo": "vocative",
}
_PREPOSITIONS = ("APPR", "APPRART", "APPO")
_NOUNS = ("NN", "NE", "FM", "XY", "TRUNC")
_NEEDS_A_PLACE = ("mo", "mnr", "nk", "cc", "oc", "re")


def convert(words: list[Word]) -> None:
    for word in reversed(top_down(words)):
        _function_word(word)
    for word in top_down(words):
        _verb_group(word)
    for word in top_down(words):
        _name(word)
    for word in words:
        if word.head and word.relation in _NEEDS_A_PLACE:
            word.relation = _placed(word, word.head)
        if word.relation == "sb" and word.head:
            passive = ":pass" if word.head.first("aux:pass") else ""
            word.relation = ("csubj" if _is_clause(word) else "nsubj") + passive
        elif word.relation == "cm" and word.head and _is_clause(word.head):
            word.relation = "mark"
        if word.upos == "AUX" and word.relation not in ("aux", "aux:pass", "cop"):
            word.upos = "VERB"
        if word.upos == "PUNCT":
            word.lemma = word.form
        elif word.xpos == "PTKNEG":
            word.features["Polarity"] = "Neg"
    rename(words, _NAMES)
    hang_from_first(words, "conj")


def _is_clause(word: Word) -> bool:
    return word.xpos.startswith("V") or word.first("cop") is not None


def _function_word(word: Word) -> None:
    if word.relation == "cd" and (conjunct := word.first("cj")):
        word.yield_to(conjunct, "cd")
        conjunct.relation = "cj"
    elif word.xpos in _PREPOSITIONS and (parts := word.below("nk")):
        nouns = [each for each in parts if each.xpos in _NOUNS]
        word.yield_to(nouns[0] if nouns else parts[-1], "case")


def _verb_group(verb: Word) -> None:
    """An auxiliary goes under its verb, and "sein" under its predicate."""
    if not verb.xpos.startswith(("VA", "VM")):
        return
    main = next((each for each in verb.below("oc") if each.xpos.endswith(("INF", "PP", "IZU"))), None)
    if main:
        is_passive = verb.lemma == "werden" and main.xpos.endswith("PP")
        verb.yield_to(main, "aux:pass" if is_passive else "aux")
        if is_passive:
            main.features["Voice"] = "Pass"
    elif verb.lemma == "sein" and (main := verb.first("pd")):
        verb.yield_to(main, "aux:pass" if main.xpos == "VVPP" else "cop")
    if main:
        verb.upos = "AUX"


def _name(last: Word) -> None:
    """The first word of a name stands for it."""
    parts = last.below("pnc")
    if parts and parts[0].at < last.at and last.relation != "pnc":
        last.yield_to(parts[0], "flat")


def _placed(word: Word, head: Word) -> str:
    """The relation for a label that TIGER gives to words, phrases and clauses alike."""
    is_nominal = head.upos in NOMINAL and not (word.relation == "mo" and head.first("cop"))
    if _is_clause(word):
        if (
            word.relation == "re"
            and head.head
            and head.relation in ("sb", "nsubj", "oa", "op", "mo", "advmod")
        ):
            relation = "csubj" if head.relation in ("sb", "nsubj") else "ccomp"
            word.attach(head.head)
            head.relation = "expl" if head.xpos == "PPER" else head.relation
            return relation
        if is_nominal:
            return "acl"
        if word.relation != "oc":
            return "advcl"
        return "ccomp" if word.first("sb", "nsubj", "nsubj:pass", "csubj", "ep", "cp") else "xcomp"
    if word.first("case", "cm", "ac"):
        return "nmod" if is_nominal else "obl"
    if word.relation != "nk":
        return "advmod" if word.upos not in NOMINAL else "nmod" if is_nominal else "obl"
    if word.xpos == "PPOSAT":
        return "det:poss"
    if word.xpos == "CARD":
        return "nummod" if word.at < head.at else "nmod"
    if word.xpos == "ART" or word.xpos.endswith("AT"):
        return "det"
    return "appos" if word.upos in NOMINAL else "advmod" if word.xpos == "ADV" else "amod"
