"""What to say when a Grew request cannot be parsed."""

from tkcore.queries.syntax import Grammar

EDGE_CONSTRAINTS = "constraints on named edges are not supported"
GLOBAL = "global constraints on a sentence's shape, such as is_tree, are not supported"

GRAMMAR = Grammar(
    "tkcore.queries.grew",
    terminals={
        "KEYWORD": "pattern, with or without",
        "NAME": "a node's name",
        "VALUE": "a name or value",
        "NUMBER": "a whole number",
        "LSQB": "“[”",
        "DOMINATES": "an edge such as -[obj]->",
        "EQUAL": "“=”",
        "COMPARISON": "a comparison",
        "COMMA": "“,”",
        "RPAR": "“)”",
        "RSQB": "“]”",
        "SEMICOLON": "“;”",
        "LBRACE": "“{”",
        "RBRACE": "“}”",
    },
    hints={
        r"\0(commands|rule|strat|package|include|import)\b": "rewriting rules and commands are not supported",
        r"\0match\b": "the old keyword match is not supported. Write pattern",
        r">\0<|<\0>": EDGE_CONSTRAINTS,
        r"\]\0->>|\]->\0>": "a path with a label, -[…]->>, is not supported",
        r"\0\][->]|[^=\s]\s*\0-": "an edge is written -[label]->, without spaces",
        r"\0[“”‘’']": 'a value is quoted with straight double marks, as in form="that"',
        r'\0"[^"\n]*(\n|$)': "the text has no closing quotation mark",
        r"\.\w+\s*[<>]\s*\0": "comparing features as numbers is not supported",
        r"=\s*[^\W\d]\w*\0\.\w": "lexicons are not supported, and a value with a full stop is quoted",
        r"=\s*\0[^\s\]},;]|=\s*\w+\0[$.]": 'a value with punctuation is quoted, as in xpos="PRP$"',
    },
)
