"""From the ClearNLP labels of spaCy's English models to Universal Dependencies.

There, a preposition heads its noun and "be" its predicate. Here, content words are the heads.
"""

from itertools import pairwise

from tkcore.formats.text.parser.universal import english_words
from tkcore.formats.text.parser.universal.words import (
    NOMINAL,
    Word,
    hang_from_first,
    join_to_next_conjunct,
    rename,
    top_down,
)

_NAMES = {
    "acomp": "xcomp",
    "agent": "obl:agent",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "ccomp",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "obl",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_FIXED = {
    tuple(phrase.split())
    for phrase in (
        *("according to", "as if", "as though", "as well", "as well as", "because of", "due to"),
        *("in order", "instead of", "prior to", "rather than", "so that", "such as"),
    )
}
_QUANTIFYING = {("more", "than"), ("less", "than"), ("fewer", "than"), ("up", "to")}
# The lone object of these is the one who is addressed, if a clause says what they are told.
_ADDRESSING = ("tell", "ask", "remind", "inform", "convince", "persuade", "teach", "warn", "allow", "urge")
_REPORTING = (
    *("say", "tell", "ask", "add", "write", "explain", "think", "reply", "note", "state", "continue"),
    *("answer", "whisper", "shout", "cry", "argue", "claim", "report"),
)
_TITLES = ("mr", "mrs", "ms", "miss", "dr", "prof", "professor", "president", "sir", "lord", "lady", "st")


def convert(words: list[Word]) -> None:
    _fixed_phrases(words)
    for word in words:
        if word.relation == "ccomp":
            _small_clause(word)
    for word in reversed(top_down(words)):
        if word.dependents:
            _preposition(word)
    for word in top_down(words):
        if word.lemma == "be" and word.relation not in ("aux", "auxpass"):
            _copula(word)
    for word in words:
        _relabel(word, words)
    rename(words, _NAMES)
    join_to_next_conjunct(words)
    hang_from_first(words, "conj")
    _names(words)
    english_words.retag(words)


def _fixed_phrases(words: list[Word]) -> None:
    """The first word of "because of" stands for the phrase, if the parser took it for one."""
    forms = [word.form.lower() for word in words]
    for at, pair in enumerate(pairwise(forms)):
        if not (pair in _FIXED or (pair in _QUANTIFYING and words[at + 1].relation == "quantmod")):
            continue
        first, *others = phrase = words[at : at + 2 + (tuple(forms[at : at + 3]) in _FIXED)]
        tops = [word for word in phrase if word.head not in phrase]
        if len({word.head for word in tops}) > 1 or (pair == ("as", "well") and not tops[0].head):
            continue
        if pair == ("in", "order") and not (clause := others[0].first("acl")):
            continue
        first.attach(tops[-1].head, tops[-1].relation)
        for word in others:
            word.attach(first, "fixed")
        for dependent in [each for word in others for each in word.below()]:
            dependent.attach(first)
        if pair == ("in", "order") and clause:
            clause.relation = "pcomp"


def _small_clause(word: Word) -> None:
    """In "want her to go" and "make it clear", the first verb has an object."""
    subject, verb = word.first("nsubj", "nsubjpass"), word.head
    if not subject or not verb or subject.at < verb.at or word.first("mark"):
        return
    verbs = [*word.below("aux", "auxpass"), word]
    is_bare = word.xpos == "VB" and verb.lemma in ("let", "make", "help", "have", "see", "hear", "watch")
    if verbs[0].xpos == "TO" or (len(verbs) == 1 and (is_bare or word.xpos.startswith(("JJ", "NN")))):
        subject.attach(verb, "dobj")
        word.relation = "xcomp"


def _preposition(word: Word) -> None:
    """Its complement takes its place, with the relation `prep` until that place is settled."""
    complement = word.first("pobj") or word.first("pcomp")
    if not complement and word.relation == "prep" and not word.first("conj"):
        complement = next((each for each in word.below("prep", "amod") if each.at > word.at), None)
    if not complement or word.upos in ("NOUN", "PROPN", "AUX"):
        return
    is_clause = complement.relation == "pcomp" and complement.xpos.startswith(("VB", "MD"))
    if word.relation in ("dative", "advmod") or (word.relation == "agent" and is_clause):
        word.relation = "prep"
    word.yield_to(complement, "mark" if is_clause else "case", keeping=("fixed",))


def _copula(verb: Word) -> None:
    if verb.first("expl"):
        verb.upos = "VERB"
        for each in verb.below("attr")[:1]:
            each.relation = "nsubj"
        return
    if not verb.first(*_SUBJECTS) and len(both := verb.below("attr")) > 1:
        both[1].relation = "nsubj"
    later = [each for each in verb.below("prep", "advmod", "ccomp", "xcomp") if each.at > verb.at]
    predicate = (
        verb.first("acomp", "attr")
        or next((each for each in later if each.relation != "advmod"), None)
        or next((each for each in verb.below("advmod") if each in later[-1:] or each.xpos == "WRB"), None)
    )
    if not predicate:
        return
    if predicate.relation in ("ccomp", "xcomp"):
        for each in verb.below("nsubj", "csubj"):
            each.relation += ":outer"
    verb.yield_to(predicate, "cop")
    subject = predicate.first("nsubj")
    clause = next((each for each in predicate.below("xcomp", "ccomp") if each.at > predicate.at), None)
    if subject and clause and subject.form.lower() == "it":
        subject.relation, clause.relation = "expl", "csubj"


def _relabel(word: Word, words: list[Word]) -> None:
    """The relations whose new name depends on the words that they join."""
    head, relation = word.head, word.relation
    if not head or relation in ("punct", "det", "nsubj", "case", "amod"):
        return
    copula = head.first("cop")
    in_noun_phrase = head.upos in (*NOMINAL, "DET") and not (copula and word.at < copula.at)
    if relation == "prep" and word.first("mark"):
        word.relation = "acl" if in_noun_phrase else "advcl"
    elif relation == "prep" and word.upos in ("ADP", "SCONJ") and not word.first("case"):
        _stranded(word, head)
    elif relation == "prep" and in_noun_phrase:
        word.relation = "nmod"
    elif relation == "npadvmod":
        is_premodifier = (
            head.relation == "amod" and words[word.at + 1 :][:1] and words[word.at + 1].form == "-"
        )
        word.relation = (
            "compound" if is_premodifier else "nmod:unmarked" if in_noun_phrase else "obl:unmarked"
        )
    elif relation == "aux" and word.xpos == "TO":
        word.relation = "mark"
    elif relation in ("nmod", "compound") and word.at < head.at:
        word.relation = "amod" if word.upos == "ADJ" else "compound"
    elif relation == "nummod" and word.at > head.at:
        word.relation = "nmod:unmarked"
    elif relation == "quantmod" and word.upos in ("NUM", "SYM"):
        word.relation = "compound"
    elif relation == "ccomp" and word.at < head.at and head.lemma not in _REPORTING:
        _side_by_side(word, head)
    elif relation == "dobj" and head.lemma in _ADDRESSING and head.first("ccomp", "xcomp"):
        word.relation = "iobj"
    elif relation == "relcl" and (to := word.first("aux", "mark")) and to.xpos == "TO":
        word.relation = "acl"
    if word.form == "$" and word.at < head.at and head.upos == "NUM":
        head.yield_to(word, "nummod", keeping=("compound", "quantmod"))


def _stranded(preposition: Word, head: Word) -> None:
    """In "the house that she lives in", it goes with the pronoun if there is one."""
    fronted = [each for each in head.below("dobj", "mark") if each.xpos.startswith("W") and each.at < head.at]
    if fronted:
        fronted[0].relation = "obl"
        preposition.attach(fronted[0], "case")


def _side_by_side(first: Word, second: Word) -> None:
    """The parser makes the first of two loosely joined clauses a complement of the second."""
    first.attach(second.head, second.relation)
    for each in second.below():
        if each.at < first.at or (each.relation == "punct" and each is second.below()[-1]):
            each.attach(first)
    second.attach(first, "parataxis")


def _names(words: list[Word]) -> None:
    """A person's name has no head, so its first word stands for it. "York University" is a compound."""
    for last in [word for word in words if word.upos == "PROPN"]:
        parts = [each for each in last.below("compound") if each.upos == "PROPN"]
        if not parts or last.relation == "compound" or last.first("det"):
            continue
        for part in parts:
            parts += [each for each in part.below("compound") if each.upos == "PROPN"]
        name = sorted([*parts, last], key=lambda each: each.at)
        if name[-1] is not last or last.at - name[0].at >= len(name) or english_words.is_common_noun(last):
            continue
        titles = [each for each in name[:-1] if each.form.lower().rstrip(".") in _TITLES]
        first, *others = (each for each in name if each not in titles)
        if first is not last:
            last.yield_to(first, "flat")
        for each in (*titles, *others):
            each.attach(first, "nmod:desc" if each in titles else "flat")
