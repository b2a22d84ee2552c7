"""Write the Tregex query for a fragment, putting back what its view took out of the trees."""

import re
from dataclasses import replace

from tkcore.queries.index.constituents import LABEL, ConstituentIndex
from tkcore.queries.originals import Originals, categories_behind, either, ending_pattern, leaves_behind
from tkcore.queries.syntax import escaped
from tkcore.queries.tregex.writer import category_description, description, unbracketed, with_conditions
from tkcore.trees.brackets import Nodes
from tkcore.trees.columns import distinct
from tkcore.views.constituents import ConstituentViewer
from tkcore.views.labels import CODING, LabelRules
from tkcore.views.view import MASK, View
from tkcore.views.words import is_empty_element

_INDEX = re.compile(r"(?<=.)([-=]\d+)(?=[-=]|$)")
_ANY_INDICES = r"([-=]\d+)*"
_ANY_FUNCTION_TAGS = r"([-=](?!\d+\b)[^-=]+)*"
_LAST_INDICES = re.compile(r"(?<=.)([-=]\d+)+$")
_JOINT = re.compile("[-=]")
_PUNCTUATION_WORDS = r"[\p{P}`]+|-[LR][RSC]B-"
_EMPTY_WORDS = r"0|\*.*"


def tregex_for_fragment(
    index: ConstituentIndex, nodes: Nodes, bare: list[bool], gapped: bool, view: View
) -> str:
    children = nodes.children()
    is_word = [flag and view.words != "none" for flag in bare]
    # No view shows a clause's codes.
    visible = " ".join(filter(None, [visible_in(view), f"== !@{CODING}" if index.codings else ""]))

    def written(node: int, after: list[str], named: bool = False) -> str:
        label, below = nodes.labels[node], children[node]
        if is_word[node]:
            text = _leaf(index, label, nodes.labels[nodes.parents[node]], view)
        else:
            text = _phrase(index, label, view)
        conditions = []
        if not below:
            # A phrase that holds only empty elements is not in the view.
            conditions = [visible] if not view.empty_elements and not bare[node] else []
        elif gapped or (len(below) == 1 and is_word[below[0]]):
            conditions = [f"< {in_order(below, named=False)}"]
        elif not visible:
            conditions = [f"<... {{ {' ; '.join(unbracketed(written(child, [])) for child in below)} }}"]
        else:
            others = " ".join(f"!== =n{child}" for child in below)
            conditions = [f"< {in_order(below, named=True)}", f"!< (__ {others} {visible})"]
        return with_conditions(f"{text}=n{node}" if named else text, [*conditions, *after])

    def in_order(sisters: list[int], *, named: bool) -> str:
        text = written(sisters[-1], [], named)
        for sister in reversed(sisters[:-1]):
            text = written(sister, [f"$++ {text}"], named)
        return text

    if len(nodes.labels) > 1:
        return unbracketed(written(0, []))
    # A node alone is in brackets even if it is a word.
    phrase = written(0, [])
    label = nodes.labels[0]
    can_be_a_word = view.words == "all" or (view.words != "none" and not label.isupper()) or label[0] in "*-"
    word = _leaf(index, label, None, view) if can_be_a_word else phrase
    if (
        not can_be_a_word
        and view.words != "none"
        and label in index.column(LABEL).at(index.leaves[:-1]).frequencies()
    ):
        return f"{unbracketed(phrase)} < __"
    if word == phrase:
        return unbracketed(phrase)
    return f"({unbracketed(phrase)}) | ({word} !< __{_under_shown_tags(index, label, view)})"


def _under_shown_tags(index: ConstituentIndex, word: str, view: View) -> str:
    """The condition that rules out the tags under which a view of the grammar hides this word."""
    if view.words != "grammar" or view.respells_words():
        return ""
    labels, leaves, show = index.column(LABEL), index.leaves[:-1], ConstituentViewer(view).show_word
    alike = leaves[labels.passes(lambda leaf: word in leaf.lower())[leaves]]
    pairs = distinct(labels.at(index.parent[alike]), labels.at(alike))
    plain = ConstituentViewer(replace(view, words="lower")).show_word
    hidden = {tag for tag, leaf in pairs if plain(tag, leaf) == word != show(tag, leaf)}
    return f" !> /^{either(hidden)}$/" if hidden else ""


def tregex_for_category(index: ConstituentIndex, category: str, view: View) -> str:
    """What matches the nodes that have this category in the view, with any function tags."""
    if view.renames_tags():
        show, rules = ConstituentViewer(view).show_category, LabelRules(view.separators)
        originals = categories_behind(index, category, lambda label: rules.category(show(label)))
        if originals.wanted:
            return _one_of(originals, any_index=True)
    return category_description(category)


def _phrase(index: ConstituentIndex, label: str, view: View) -> str:
    if view.renames_tags():
        originals = categories_behind(index, label, ConstituentViewer(view).show_category)
        if originals.wanted:
            return _one_of(originals, any_index=not view.indices)
    return _category(label, view)


def _one_of(originals: Originals, *, any_index: bool) -> str:
    """A list of the labels, or their category with exceptions if that is shorter."""
    wanted, others = originals
    if len(wanted) == 1:
        return description(*wanted)
    plain = {_LAST_INDICES.sub("", label) for label in wanted} if any_index else wanted
    indices = "" if plain == wanted else _ANY_INDICES
    listed = f"/^{either(plain)}{indices}$/"
    category, *further = {_JOINT.split(label)[0] for label in wanted}
    used = {piece for label in wanted for piece in _JOINT.split(label)}
    kin = [pieces for pieces in map(_JOINT.split, others) if pieces[0] == category]
    telling = {next((piece for piece in pieces if piece not in used), "") for pieces in kin}
    if further or not category or "" in telling:
        return listed
    exceptions = f"(?!.*[-=]{either(telling)}([-=]|$))" if telling else ""
    return min(listed, f"/^{escaped(category)}{exceptions}([-=]|$)/", key=len)


def _leaf(index: ConstituentIndex, word: str, tag: str | None, view: View) -> str:
    plain = _word(word, view)
    if word == MASK and view.words == "grammar" and not view.respells_words():
        shown = leaves_behind(index, word, tag, view).others
        return f"!/^{either(shown)}$/" if shown else plain
    if not view.respells_words():
        return plain
    spelt = plain[1:-1] if plain.startswith("/") else f"^{escaped(word)}$"
    if spelt.startswith("(?i)"):
        spelt = f"(?i:{spelt.removeprefix('(?i)')})"
    likely = ending_pattern(word, view, end="-" if view.split_lemmas else "$") or spelt
    return f"/{leaves_behind(index, word, tag, view).pattern(likely)}/"


def visible_in(view: View) -> str:
    """The condition that a node has a word which the view keeps, or "" if it keeps them all."""
    hidden = []
    if not view.punctuation:
        hidden.append(_PUNCTUATION_WORDS)
    if not view.empty_elements:
        hidden.append(_EMPTY_WORDS)
    return f"<<< !/^({'|'.join(hidden)})$/" if hidden else ""


def _category(label: str, view: View) -> str:
    if view.function_tags and view.indices:
        return description(label)
    if view.function_tags:
        return f"/^{escaped(label)}{_ANY_INDICES}$/"
    if not view.indices:
        return f"/^{escaped(label)}([-=]|$)/"
    pieces = filter(None, _INDEX.split(label))
    return f"/^{''.join(escaped(piece) + _ANY_FUNCTION_TAGS for piece in pieces)}$/"


def _word(word: str, view: View) -> str:
    if word == MASK:
        return "__"
    if word == "*" or is_empty_element("", word, historical=False):
        return description(word) if view.indices else f"/^{escaped(word)}{_ANY_INDICES}$/"
    flag = "" if view.words == "all" or word.lower() == word.upper() else "(?i)"
    if not view.split_lemmas:
        return f"/{flag}^{escaped(word)}$/" if flag else description(word)
    # The middle hyphen of `form-lemma` is the joint, so the other side has about as many as this one.
    hyphens = word[1:-1].count("-")
    if view.lemma:
        form = "(.+-)?" if hyphens else "(.[^-]*-){0,2}"
        return f"/{flag}^{form}{escaped(word)}$/"
    lemma = "(-.+)?" if hyphens else "(-.[^-]*)?"
    return f"/{flag}^{escaped(word)}{lemma}$/"
