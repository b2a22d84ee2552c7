"""Two sentences, written out in every format."""

import io
import json
import zipfile

import openpyxl

from tkcore.formats.corpus import read_corpus
from tkcore.formats.files.sources import Upload

WORDS = [["Zoë", "hums", "."], ["Owls", "nap", ",", "too"]]
TREES = [
    "(ROOT (S (NP (NNP Zoë)) (VP (VBZ hums)) (. .)))",
    "(ROOT (S (NP (NNS Owls)) (VP (VBP nap) (, ,) (RB too))))",
]
ROWS = [
    [(1, "Zoë", "NNP", 2, "nsubj"), (2, "hums", "VBZ", 0, "root"), (3, ".", ".", 2, "punct")],
    [
        (1, "Owls", "NNS", 2, "nsubj"),
        (2, "nap", "VBP", 0, "root"),
        (3, ",", ",", 4, "punct"),
        (4, "too", "RB", 2, "advmod"),
    ],
]


def columns(template, comment=""):
    """`template` has spaces for tabs. The verb is a predicate, and the subject its A0."""
    lines = []
    for number, rows in enumerate(ROWS, 1):
        lines += [comment.format(number)] if comment else []
        for n, word, tag, head, relation in rows:
            roles = {
                "y": "_Y"[n == 2],
                "pred": f"{word}.01" if n == 2 else "_",
                "arg": "A0" if n == 1 else "_",
            }
            lines.append(template.format(n=n, w=word, t=tag, h=head, r=relation, **roles).replace(" ", "\t"))
        lines.append("")
    return "\n".join(lines) + "\n"


CONLL_2012 = """#begin document (notes/a); part 000
notes/a 0 0 Zoë  NNP (ROOT(S(NP*) -   -  - Ann (PERSON) (ARG0*) (1)
notes/a 0 1 hums VBZ (VP*)        hum 01 - Ann *        (V*)    -
notes/a 0 2 .    .   *))          -   -  - Ann *        *       -

notes/a 0 0 Owls NNS (ROOT(S(NP*) -   -  - Ann *        (ARG0*)    -
notes/a 0 1 nap  VBP (VP*         nap 01 - Ann *        (V*)       -
notes/a 0 2 ,    ,   *            -   -  - Ann *        (ARGM-ADV* -
notes/a 0 3 too  RB  *)))         -   -  - Ann *        *)         -

#end document
"""

CONLL_2005 = """Zoë  (PER*) NNP (NP*) (S* (ROOT(S(NP*) -  -   (A0*)
hums *      VBZ (VP*) *   (VP*)        01 hum (V*)
.    *      .   *     *)  *))          -  -   *

Owls *      NNS (NP*) (S* (ROOT(S(NP*) -  -   (A0*)
nap  *      VBP (VP*) *   (VP*         01 nap (V*V)
,    *      ,   *     *   *            -  -   (AM-ADV*
too  *      RB  *     *)  *)))         -  -   *AM-ADV)
"""

NEGRA = """%% word tag morph edge parent
#BOS 1
Zoë\t\tNNP\t--\t--\t500
hums\t\tVBZ\t--\t--\t501
.\t\t.\t--\t--\t502
#500\t\tNP\t--\t--\t502
#501\t\tVP\t--\t--\t502
#502\t\tS\t--\t--\t0
#EOS 1
#BOS 2
Owls\t\tNNS\t--\t--\t500
nap\t\tVBP\t--\t--\t501 %% a remark
,\t\t,\t--\t--\t0
too\t\tRB\t--\t--\t501
#500\t\tNP\t--\t--\t502
#501\t\tVP\t--\t--\t502
#502\t\tS\t--\t--\t0
#EOS 2
"""

TIGER = """<?xml version="1.0" encoding="UTF-8"?>
<corpus><body><subcorpus name="birds">
<s id="s1"><graph root="s"><terminals>
<t id="1" word="Zoë" pos="NNP"/><t id="2" word="hums" pos="VBZ"/><t id="3" word="." pos="."/>
</terminals><nonterminals>
<nt id="n" cat="NP"><edge label="--" idref="1"/></nt><nt id="v" cat="VP"><edge idref="2"/></nt>
<nt id="s" cat="S"><edge idref="v"/><edge idref="n"/><edge idref="3"/><secedge idref="1"/></nt>
</nonterminals></graph></s>
<s id="s2"><graph root="r"><terminals>
<t id="1" word="Owls" pos="NNS"/><t id="2" word="nap" pos="VBP"/><t id="3" word="&#44;" pos=","/>
<t id="4" word="too" pos="RB"/></terminals><nonterminals>
<nt id="n" cat="NP"><edge idref="1"/></nt><nt id="v" cat="VP"><edge idref="2"/><edge idref="4"/></nt>
<nt id="s" cat="S"><edge idref="n"/><edge idref="v"/></nt>
<nt id="r" cat="VROOT"><edge idref="s"/><edge idref="3"/></nt>
</nonterminals></graph></s>
</subcorpus></body></corpus>
"""

RELATIONS = [
    {
        "id": f"r{number}",
        "relation": "Agent(e1,e2)",
        "token": [row[1] for row in rows],
        **{"subj_start": 0, "subj_end": 0, "obj_start": 1, "obj_end": 2, "subj_type": "BEING"},
        "stanford_pos": [row[2] for row in rows],
        "stanford_head": [row[3] for row in rows],
        "stanford_deprel": [row[4] for row in rows],
    }
    for number, rows in enumerate(ROWS)
]
LABELLED = list(zip("ab", TREES, strict=True))

FILES = {
    "brackets": "\n".join(tree.replace(" (VP", "\n  (VP") for tree in TREES) + "\n",
    "corpussearch": "/*\nPREFACE:\nnode: (S\n*/\n"
    + "".join(f"/~*\nwords (and more\n*~/\n( {tree[6:-1]}\n  (ID NOTES,1.1))\n\n" for tree in TREES),
    "conllu": columns("{n} {w} {w} X {t} _ {h} {r} _ _", "# sent_id = s{}"),
    "conllx": columns("{n} {w} _ {t} {t} _ {h} {r} _ _"),
    "conll2008": columns("{n} {w} {w} {t} _ {w} {w} {t} {h} {r} {pred} {arg}"),
    "conll2009": columns("{n} {w} {w} {w} {t} {t} _ _ {h} {h} {r} {r} {y} {pred} {arg}"),
    "malt": columns("{w} {t} {h} {r}"),
    "conll2012": CONLL_2012,
    "corenlp": "".join(f"Sentence #1 (3 tokens):\nText\n\nConstituency parse:\n{tree}\n\n" for tree in TREES),
    "word-table": "id;word;tag;head;dep\n"
    + "".join(";".join(map(str, row)) + "\n" for rows in ROWS for row in rows),
    "word-json": json.dumps(
        [
            [dict(zip(("id", "text", "xpos", "head", "deprel"), row, strict=True)) for row in rows]
            for rows in ROWS
        ],
        ensure_ascii=False,
    ),
    "negra": NEGRA,
    "tiger": TIGER,
    "svmlight": "".join(f"{label} |BT| {tree} |ET| 1:0.5 |EV|\n" for label, tree in LABELLED),
    "kelp": "".join(f"{label} |BV:bow| x:1.0 |EV| |BT:parse| {tree} |ET|\n" for label, tree in LABELLED),
    "table": "label,tree\n" + "".join(f'{label},"{tree}"\n' for label, tree in LABELLED),
    "json": "".join(json.dumps({"label": label, "tree": tree}) + "\n" for label, tree in LABELLED),
    "tacred": json.dumps(RELATIONS, indent=1, ensure_ascii=False),
}


def read(content, name="corpus", **options):
    return read_corpus(Upload(name, content.encode() if isinstance(content, str) else content), **options)


def trees(corpus):
    return [str(next(iter(sentence.trees.values()))) for sentence in corpus.sentences]


def words(sentence):
    if sentence.dependencies:
        return list(sentence.dependencies.forms)
    return next(iter(sentence.trees.values())).leaves()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()
