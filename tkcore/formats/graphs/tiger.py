"""TIGER XML. Each <s> is parsed alone, so that a broken one costs only itself and no DTD is ever read."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString

from tkcore.common.errors import InputError
from tkcore.common.plain import composed
from tkcore.formats.graphs.discontinuous import Node, continuous_tree
from tkcore.formats.reader import Format, InputFile, quoted
from tkcore.trees.sentence import Sentence

_LANDMARK = re.compile(r"<s[\s>]|<subcorpus\b[^<>]*+>|</subcorpus\s*>")
_SENTENCE_END = re.compile(r"</s\s*>")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NAME = re.compile(r"\b(?:name|id)\s*=\s*([\"'])(.*?)\1")
_PREFIX = re.compile(r"(?<=\s)(\w++):(?=\w++=[\"'])|(?:(?<=<)|(?<=</))(\w++):")
_TAG_ATTRIBUTES = ("pos", "tag", "pt", "postag", "cat")


def recognises(file: InputFile) -> bool:
    return file.head.lstrip().startswith("<") and "<terminals" in file.text


def read(file: InputFile) -> Iterator[Sentence]:
    if "<!ENTITY" in file.text:
        raise InputError("the file declares XML entities, which are never expanded; write them out")
    text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), file.text)
    landmarks = list(_LANDMARK.finditer(text))
    subcorpora: list[str] = []
    line, counted = 1, 0
    ends = [*(found.start() for found in landmarks[1:]), len(text)]
    for found, end in zip(file.progress.track(landmarks), ends, strict=False):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        if found[0].startswith("</"):
            subcorpora = subcorpora[:-1]
        elif found[0].startswith("<sub"):
            name = _NAME.search(found[0])
            subcorpora += [name[2] if name else ""] * (not found[0].endswith("/>"))
        else:
            with file.skipping(line):
                yield _sentence(file, line, _element(text[found.start() : end], line), subcorpora)


def _element(text: str, line: int) -> Element:
    end = _SENTENCE_END.search(text)
    if end is None:
        raise InputError("the sentence is cut short: <s> has no </s>")
    # Prefixes are declared outside the sentence, and nothing read here depends on them.
    text = _PREFIX.sub(lambda found: f"{found[1] or found[2]}_", text[: end.end()])
    try:
        return fromstring(text)
    except ParseError as error:
        reason = f"the XML is broken: {ErrorString(error.code)}"
        raise InputError(reason, line=line + error.position[0] - 1) from None


def _sentence(file: InputFile, line: int, element: Element, subcorpora: list[str]) -> Sentence:
    tree = continuous_tree(_nodes(element), file, line)
    metadata = {name: value for name, value in element.attrib.items() if name not in ("id", "xml_id")}
    if any(subcorpora):
        metadata["subcorpus"] = "/".join(subcorpora)
    return Sentence(file.name, line, _id(element) or None, None, metadata, {"tree": tree})


def _id(element: Element) -> str:
    return element.get("id") or element.get("xml_id") or ""


def _nodes(sentence: Element) -> list[Node]:
    """Secondary edges are left out, as they would make the tree a graph."""
    terminals, phrases = list(sentence.iter("t")), list(sentence.iter("nt"))
    known = {_id(element) for element in (*terminals, *phrases)}
    if len(known) < len(terminals) + len(phrases):
        raise InputError("two nodes of the sentence have the same id")
    if any(terminal.find("edge") is not None for terminal in terminals):
        raise InputError("edges lead from word to word: dependencies are read from CoNLL, not from TIGER XML")
    above: dict[str, tuple[str, str | None]] = {}
    for phrase in phrases:
        for edge in phrase.findall("edge"):
            child = edge.get("idref", "")
            if child not in known:
                raise InputError(f"an edge leads to {quoted(child)}, which is not in the sentence")
            if child in above and above[child][1] != _id(phrase):
                raise InputError(f"the node {quoted(child)} has two parents")
            above[child] = (edge.get("label", ""), _id(phrase))
    nodes = []
    for terminal in terminals:
        word = terminal.get("word", terminal.get("form"))
        if word is None:
            raise InputError(f"the terminal {quoted(_id(terminal))} has no word")
        tag = next(filter(None, map(terminal.get, _TAG_ATTRIBUTES)), "_")
        nodes.append(Node(_id(terminal), tag, *above.get(_id(terminal), ("", None)), composed(word)))
    return nodes + [Node(_id(nt), nt.get("cat") or "_", *above.get(_id(nt), ("", None))) for nt in phrases]


FORMAT = Format("tiger", "TIGER XML", recognises, read)
