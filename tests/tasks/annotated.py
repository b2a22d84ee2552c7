"""Small annotated files for the tests of the tasks."""

import json
import re

from tkcore.formats.files.sources import Upload

LECTURE = "(S (NP (NNP Paul)) (VP (VBZ gives) (NP (DT a) (NN lecture)) (PP (IN in) (NP (NNP Rome)))) (. .))"
LECTURE_ROLES = [("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 4), ("ARGM-LOC", 4, 6)]


def conll(tree, *frames, document="doc"):
    """CoNLL-2012 rows for a tree. A frame is a list of (label, start, end), with "V" for its predicate."""
    rows = []
    for at, (opened, tag, word, closed) in enumerate(re.findall(r"(.*?)\((\S+) ([^()\s]+)\)(\)*)", tree)):
        cells = [
            "".join(f"({label}" for label, start, _ in frame if start == at)
            + "*"
            + "".join(")" for _, _, end in frame if end == at + 1)
            for frame in frames
        ]
        sense = [word, f"{word}.01"] if any(cell.startswith("(V*") for cell in cells) else ["-", "-"]
        parse = f"{opened.replace(' ', '')}*{closed}"
        rows.append("\t".join([document, "0", str(at), word, tag, parse, *sense, *cells]))
    return "\n".join(rows) + "\n\n"


def role_file(*sentences):
    return Upload("roles.gold_conll", "".join(sentences).encode())


def proposition_file(rows):
    """Universal Propositions, from lines of `form tag head relation role`."""
    lines = []
    for number, row in enumerate(rows.strip().splitlines(), 1):
        form, tag, head, relation, role = row.split()
        sense = f"{form}.01" if role == "V" else "_"
        lines.append(
            "\t".join([str(number), form, form, tag, "_", "_", head, relation, "_", "_", sense, role])
        )
    return Upload("roles.conllu", ("\n".join(lines) + "\n\n").encode())


def relation_record(relation="Cause-Effect(e2,e1)", first=(1, 1), second=(6, 6), **changes):
    return {
        "relation": relation,
        "token": ["The", "flood", "was", "caused", "by", "heavy", "rain", "."],
        "subj_start": first[0],
        "subj_end": first[1],
        "obj_start": second[0],
        "obj_end": second[1],
        "stanford_pos": ["DT", "NN", "VBD", "VBN", "IN", "JJ", "NN", "."],
        "stanford_head": [2, 4, 4, 0, 4, 7, 5, 4],
        "stanford_deprel": ["det", "nsubjpass", "auxpass", "ROOT", "agent", "amod", "pobj", "punct"],
    } | changes


def relation_file(*records):
    return Upload("relations.json", ("[\n" + ",\n".join(map(json.dumps, records)) + "\n]").encode())


def trees_by_label(bank):
    return dict(zip(bank.labels, map(str, bank.trees), strict=True))


def assert_contexts_fit(bank):
    """Each word's node carries that word, and each marked node is a mark."""
    for tree, context in zip(bank.trees, bank.contexts, strict=True):
        labels = tree.nodes().labels
        for word, node in zip(context.words, context.word_nodes, strict=True):
            assert node < 0 or labels[node] == word
        marks = [node for node, label in enumerate(labels) if re.match(r"(PRED|ARG|E1|E2)\b", label)]
        assert list(context.marked_nodes) == marks
