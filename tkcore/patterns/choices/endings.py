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
    own = list({form.lower() for form in forms if form.isalpha()})
    if len(own) < _FEWEST_STEMS:
        return []
    for length in range(1, _LONGEST + 1):
        own = [word for word in own if len(word) >= length + _SHORTEST_STEM]
        # Any word that ends in a vowel would be its own stem and that vowel.
        known = stems if length > 1 else words
        ending_so.update([word[-length:] for word in own])
        after_a_stem.update([word[-length:] for word in own if word[:-length] in known])
    found = {
        ending
        for ending, count in after_a_stem.items()
        if count >= max(_FEWEST_STEMS, _LEAST_SHARE * ending_so[ending])
    }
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
