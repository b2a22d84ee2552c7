"""The words that fill a pattern's slots, and how strongly each is drawn to its slot."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd
import scipy

from tkcore.patterns.match import Match, nodes_of
from tkcore.patterns.matches import Matches
from tkcore.trees.brackets import readable
from tkcore.trees.heads import head_child

MOST_MATCHES = 3000
COLUMNS = ["slot", "word", "matches", "share", "expected", "log_ratio", "log_likelihood"]


def slot_words(matches: Matches) -> pd.DataFrame:
    """A collexeme analysis (Stefanowitsch and Gries 2003): each word in a slot, against the corpus.

    A phrase is counted by its head word. Of more than `MOST_MATCHES`, a random sample is read.
    """
    bank, slots = matches.bank, defaultdict[Hashable, list[tuple[str, str]]](list)
    read = matches.sample(MOST_MATCHES)
    for match in read:
        fillers = _phrase_fillers if match.context.heads is None else _dependency_fillers
        for slot, label, word in fillers(match):
            if text := match.context.words[word]:
                slots[slot].append((label, _plain(text)))
    words = bank.words().take(np.unique(bank.sentence_rows, return_index=True)[1])
    corpus = Counter(words["word"].derived(_plain).frequencies())
    rows, titles = [], Counter[str]()
    for filled in slots.values():
        [(label, _)] = Counter(label for label, _ in filled).most_common(1)
        titles[label] += 1
        title = f"{label} {titles[label]}" if titles[label] > 1 else label
        counts = Counter(word for _, word in filled)
        rows += [
            (title, word, count, len(filled), max(corpus[word], count)) for word, count in counts.items()
        ]
    table = pd.DataFrame(rows, columns=["slot", "word", "matches", "of", "anywhere"])
    own, of, anywhere = (table[name].to_numpy(float) for name in ("matches", "of", "anywhere"))
    expected = of * anywhere / max(corpus.total(), 1)
    cells = np.array([own, of - own, anywhere - own, corpus.total() - of - anywhere + own]).clip(0)
    by_chance = (cells + np.outer([1, -1, -1, 1], expected - own)).clip(1e-9)
    signed = 2 * scipy.special.rel_entr(cells, by_chance).sum(axis=0) * np.sign(own - expected)
    table = table.assign(
        share=own / of, expected=expected, log_ratio=np.log2(own / expected), log_likelihood=signed
    )
    order = np.lexsort((-signed, pd.factorize(table["slot"])[0]))
    table = table[COLUMNS].iloc[order].reset_index(drop=True)
    table.attrs["notes"] = [f"A random sample of {len(read):,} of the {len(matches):,} matches was read."] * (
        len(read) < len(matches)
    )
    return table


def _dependency_fillers(match: Match) -> Iterator[tuple[Hashable, str, int]]:
    """For each word of the match: what tells its slot from the others, a label for that, and its position."""
    heads, relations, seen = match.context.heads or (), match.context.relations or (), Counter[str]()
    for word in match.focus:
        label = relations[word] if heads[word] - 1 in match.focus else "head"
        kind = label.partition(":")[0]
        seen[kind] += 1
        yield (kind, seen[kind]), label, word


def _phrase_fillers(match: Match) -> Iterator[tuple[Hashable, str, int]]:
    """The same for its top node and its lowest ones."""
    nodes, context = nodes_of(match.tree), match.context
    carriers = nodes.leaves() if context.word_nodes is None else context.word_nodes
    word_at, children = {int(node): word for word, node in enumerate(carriers)}, nodes.children()
    inner = {nodes.parents[node] for node in match.nodes}
    for number, top in enumerate(match.nodes):
        node = top
        while below := children[node]:
            node = below[head_child(nodes.labels[node], tuple(nodes.labels[each] for each in below))]
        if node in word_at and not (number and top in inner):
            is_word = node == top and nodes.parents[top] >= 0
            yield number, nodes.labels[nodes.parents[top] if is_word else top], word_at[node]


def _plain(word: str) -> str:
    return readable(word).lower()
