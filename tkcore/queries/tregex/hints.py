"""What to say when a Tregex query cannot be parsed."""

from tkcore.queries.syntax import Grammar

MIXED_BAR = (
    "“|” between labels takes no spaces and no regular expressions, as in NN|NNS. Between relations, repeat "
    "the relation, as in NP < NN | < NNS. Between whole queries, put each in brackets"
)
_ODD_LABEL = (
    "a label with punctuation, or that starts with a digit, is written as a regular expression, "
    r"as in /^PRP\$$/ or /^,$/"
)
TRANSLATIONS = "The manual's page on queries translates it to Tregex, under “Coming from CorpusSearch”"
_CORPUSSEARCH = (
    r"(?im)^\s*\0?(node|query|define)\0?:|[\w*$\0]\s+\0?"
    r"(i?dom(s\w*|inates)|i?pre(cede)?s|has(sister|label)|exists|ccommands|sameindex|isroot|inid|col(umn)?)\b"
)
_NODE = "a label, a /regular expression/ or __"

GRAMMAR = Grammar(
    "tkcore.queries.tregex",
    terminals={
        "LABELS": _NODE,
        "NAME": "a name that starts with a letter",
        "RELATION": "a relation such as < or $",
        "LBRACE": "“{”",
        "RPAR": "a closing bracket",
        "RSQB": "a closing bracket",
        "RBRACE": "a closing bracket",
    },
    hints={
        _CORPUSSEARCH: f"CorpusSearch is not supported. {TRANSLATIONS}",
        r"\0#": "a variable group follows a regular expression, as in /-([0-9]+)$/#1%index",
        r"\0_ROOT_": "_ROOT_ is not supported. Write (__ !> __) for the top of a tree",
        r"[<>.,]\+\s*\0[^(\[]": "the label of an unbroken chain goes in brackets, as in <+(VP)",
        r"[!@]\s*\0(=[^=]|~)": "“!” and “@” are not supported before =name or ~name. Write !== =name",
        r"\0-(\[|>)|\[\s*\0\w+\s*(=|<>)": "this looks like Grew, whose clauses go inside pattern { }",
        r"\0%": "the relation % is not supported. Write $ for a sister",
        r"\0\|": MIXED_BAR,
        r"\0/(\\.|[^\\/])*$": "the regular expression has no closing slash",
        r"/\0i\b": "flags after a regular expression are not supported. Write /(?i)word/ to ignore case",
        r"\w\$\0\s*($|[)\]=|])|\w\$\s*\0[)\]<>|]|(^|[<>$.,(]\s*)\0[0-9.,:$?;_]": _ODD_LABEL,
        r"^\s*\([^\s()<>$]+\s+\(?\0\w": "this looks like a bracketed fragment. In Tregex, "
        "(NP (DT) (NN)) is written NP <... { DT ; NN }",
    },
)
