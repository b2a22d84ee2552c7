"""The independent unit of a corpus: what tests shuffle, splits keep whole and curves count once."""

from tkcore.reading.units.documents import documents_of, undocumented_note
from tkcore.reading.units.independence import Units, independent_units

__all__ = ["Units", "documents_of", "independent_units", "undocumented_note"]
