"""The node in which CorpusSearch writes a clause's codes, as in `(CODING-IP-SUB sub:noun)`."""

CODING = "CODING"


def is_coding(label: str) -> bool:
    return label.partition("-")[0] == CODING
