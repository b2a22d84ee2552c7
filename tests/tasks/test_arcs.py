"""Every arc that is drawn for a fragment is an arc of its sentence, whatever the task and the view."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tkcore
from tests.tasks.annotated import proposition_file, relation_file, relation_record
from tkcore.drawing.trees.diagram import fragment_diagram, with_arcs
from tkcore.drawing.trees.render import render
from tkcore.kernels.kind import Shape
from tkcore.patterns.fragment import Fragment, Layer
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.quotes import quote
from tkcore.patterns.word_order import Slot

TASKS = ["sentences", "roles", "boundaries", "relations", "variants"]
VIEWS = ["grct", "grct,no-words", "lct", "loct"]


@st.composite
def heads(draw):
    """From 1, with 0 for the root. The tree need not be projective."""
    attached, chosen = [], {}
    for word in draw(st.permutations(range(1, draw(st.integers(3, 7)) + 1))):
        chosen[word] = draw(st.sampled_from(attached)) if attached else 0
        attached.append(word)
    return [chosen[word] for word in sorted(chosen)]


def bank_of(task, view, heads, first, second, random):
    """Each label ends in its word's number, but for the relation that makes a role keep a preposition."""
    numbers = range(1, len(heads) + 1)
    forms, tags = [f"w{n}" for n in numbers], [f"T{n}" for n in numbers]
    relations = [random.choice([f"r{n}", f"r{n}", "case"]) if heads[n - 1] else "root" for n in numbers]
    if task == "relations":
        parse = {"token": forms, "stanford_pos": tags, "stanford_head": heads, "stanford_deprel": relations}
        file = relation_file(relation_record(first=(first - 1,) * 2, second=(second - 1,) * 2, **parse))
        return tkcore.read(file, task=task, view=view)
    roles = [{first: "V", second: "ARG1"}.get(n, "_") for n in numbers]
    rows = zip(forms, tags, map(str, heads), relations, roles, strict=True)
    file = proposition_file("\n".join(map(" ".join, rows)))
    if task != "variants":
        return tkcore.read(file, task=task, view=view)
    both = f"pattern {{ one [form=w{first}]; two [form=w{second}]; one %s two }}"
    variants = {"before": both % "<<", "after": both % ">>"}
    return tkcore.read(file, variants=variants, view=view, surrounding_clause=True)


def pruned(nodes, node, random):
    below = [pruned(nodes, child, random) for child in nodes.children()[node] if random.random() < 0.8]
    return f"({' '.join([nodes.labels[node], *below])})"


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("task", TASKS)
@settings(max_examples=6)
@given(heads(), st.randoms(use_true_random=True))
def test_every_drawn_arc_is_in_the_sentence(task, view, heads, random):
    first, second = random.sample(range(1, len(heads) + 1), 2)
    bank = bank_of(task, view, heads, first, second, random)
    marked = dict.fromkeys(("PRED", "E1", "one"), first) | dict.fromkeys(("ARG", "E2", "two"), second)
    position = random.randrange(len(bank))
    if task == "boundaries":
        marked["ARG"] = bank.contexts[position].marks[-1].end
    matcher, nodes = Matcher(bank.take([position])), bank.trees[position].nodes()

    def drawn(text):
        slots = matcher.word_order(Fragment(text, Layer(0, "dependency"), Shape.SUBSEQUENCES))
        words = []
        for slot in slots:
            assert (slot.word[:1] or "w", slot.tag[:1] or "T") == ("w", "T"), (text, slots)
            numbers = {*map(int, re.findall(r"\d", slot.word + slot.tag + slot.relation))}
            numbers |= {marked[mark] for mark in slot.mark.split() if mark in marked}
            assert len(numbers) <= 1, (text, slots)
            words.append(min(numbers, default=None))
        known = list(filter(None, words))
        assert known == sorted(set(known)), (text, slots)
        for word, slot in zip(words, slots, strict=True):
            if word and slot.head >= 0 and words[slot.head]:
                assert heads[word - 1] == words[slot.head], (text, slots)
        return known

    if task != "variants":
        assert {first, marked["ARG"]} <= set(drawn(str(bank.trees[position])))
    for node, children in enumerate(nodes.children()):
        # A fragment of `case` alone could match at another word.
        if children and re.search(r"\d", text := pruned(nodes, node, random)):
            drawn(text)


def test_a_role_names_its_argument_which_heads_its_preposition():
    file = proposition_file("sat VERB 0 root V\non ADP 3 case _\nmats NOUN 1 obl ARG2")
    matcher = Matcher(tkcore.read(file, task="roles"))
    fragment = Fragment("(obl (case (ADP)) (ARG))", Layer(0, "dependency"), Shape.SUBSEQUENCES)
    slots = matcher.word_order(fragment)
    assert slots == (Slot("", "ADP", "case", 1), Slot("", "", "obl", -1, "ARG"))
    diagram = with_arcs(fragment_diagram(fragment.text), slots)
    assert ">ARG<" in render(diagram).decode()
    assert r"{\scriptsize ARG}" in render(diagram, "forest").decode()
    assert quote(matcher.matches(fragment)[0]).runs() == [("sat", False), ("on ⟨ARG mats⟩", True)]
