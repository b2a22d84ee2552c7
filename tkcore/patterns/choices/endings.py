"""Find a language's endings from its words alone: *-eth* is one if many words are another word and *eth*."""

from collections import Counter
from collections.abc import Collection, Mapping

_LONGEST, _SHORTEST_STEM = 4, 3
# Among the words of one tag: so many must be a stem and the ending, and this share of all that end so.
_FEWEST_STEMS, _LEAST_SHARE = 8, 0.3


def find_endings(forms_by_tag: Mapping[str, Collection[str]]) -> dict[str, list[str]]:
    words = {form.lower() for forms in forms_by_tag.values() for form in forms}
    # A final vowel often gives way to the ending, as in *come* and *cometh*.
    stems = words | {word[:-1] for word in words if word[-1:] in "aeiou"}
    return {tag: _endings(forms, words, stems) for tag, forms in forms_by_tag.items()}


def _endings(forms: Collection[str], words: set[str], stems: set[str]) -> list[str]:
    ending_so, after_a_stem = Counter[str](), Counter[str]()
    for word in {form.lower() for form in forms if form.isalpha()}:
        for length in range(1, min(_LONGEST, len(word) - _SHORTEST_STEM) + 1):
            ending = word[-length:]
            ending_so[ending] += 1
            # Any word that ends in a vowel would be its own stem and that vowel.
            after_a_stem[ending] += word[:-length] in (stems if length > 1 else words)
    least = {ending: max(_FEWEST_STEMS, _LEAST_SHARE * count) for ending, count in ending_so.items()}
    found = {ending for ending, count in after_a_stem.items() if count >= least[ending]}
    # *-ting* is only *-ing* again, and *-ng* is less of it.
    return sorted(
        ending
        for ending in found
        if not any(
            (ending.endswith(other) or other.endswith(ending))
            and (after_a_stem[other], len(other)) > (after_a_stem[ending], len(ending))
            and (
                other.endswith(ending)
                or after_a_stem[ending] / ending_so[ending] < 2 * after_a_stem[other] / ending_so[other]
            )
            for other in found
        )
    )
