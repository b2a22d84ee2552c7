"""The head child of a Penn Treebank phrase, by the table of Collins (1999, appendix A), as in Tregex."""

import re
from functools import lru_cache

_MARK = r"[-=|#^~_\[]"
_LETTER = r"[^-=|#^~_\[]"
# A mark ends the category, unless it is the first letter or the twin of that, as in -NONE-.
_CATEGORY = re.compile(rf"({_MARK}){_LETTER}+\1{_LETTER}*|.?{_LETTER}*")

# The categories to look for in turn: from the left after "<", and from the right after ">". The nearest of
# those joined by "|" wins. A conjunct gives way to the one before it. If none is there, the head is the
# child at the side last named.
HEAD_RULES = {
    "ADJP": "< NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB",
    "ADVP": "> RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN",
    "CONJP": "> CC RB IN",
    "LST": "> LS :",
    "NAC": "< NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW",
    "PP": "> IN TO VBG VBN RP FW",
    "PRT": "> RP",
    "QP": "< $ IN NNS NN JJ RB DT CD NCD QP JJR JJS",
    "RRC": "> VP NP ADVP ADJP PP",
    "S": "< TO IN VP S SBAR ADJP UCP NP",
    "SBAR": "< WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SBARQ": "< SQ S SINV SBARQ FRAG",
    "SINV": "< VBZ VBD VBP VB MD VP S SINV ADJP NP",
    "SQ": "< VBZ VBD VBP VB MD VP SQ",
    "VP": "< TO VBD VBN MD VBZ VB VBG VBP AUX AUXG VP ADJP NN NNS NP",
    "WHADJP": "< CC WRB JJ ADJP",
    "WHADVP": "> CC WRB",
    "WHNP": "< WDT WP WP$ WHADJP WHPP WHNP",
    "WHPP": "> IN TO FW",
    **dict.fromkeys(("NP", "NML"), "> NN|NNP|NNPS|NNS|NX|POS|JJR < NP > $|ADJP|PRN CD JJ|JJS|RB|QP"),
    **dict.fromkeys(("FRAG", "UCP", "X"), ">"),
    **dict.fromkeys(("INTJ", "NX", "PRN", "EDITED", "ROOT", "TOP"), "<"),
}
_PUNCTUATION = frozenset({"''", "``", "-LRB-", "-RRB-", ".", ":", ","})


def basic_category(label: str) -> str:
    """A label without function tags and indices."""
    return _CATEGORY.match(label)[0]  # type: ignore[index]


@lru_cache(maxsize=1 << 14)
def head_child(label: str, children: tuple[str, ...]) -> int:
    """The head's position among the children's labels. A phrase without a rule is headed by its first."""
    categories = list(map(basic_category, children))
    places = list(range(len(children)))
    for wanted in HEAD_RULES.get(basic_category(label), "<").split():
        if wanted in ("<", ">"):
            places.sort(reverse=wanted == ">")
        elif found := [place for place in places if categories[place] in wanted.split("|")]:
            head = found[0]
            is_conjunct = head >= 2 and categories[head - 1] in ("CC", "CONJP")
            return head - 2 if is_conjunct and categories[head - 2] not in _PUNCTUATION else head
    return places[0]
