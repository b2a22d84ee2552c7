"""The answers that have been worked out for one experiment, as plain values that a study can keep."""

from dataclasses import dataclass, field

from tkcore.analysis.cards import Card, CardKey
from tkcore.analysis.findings.findings import KnownFindings
from tkcore.learning.listing.heads import Head


@dataclass(frozen=True)
class Known:
    """Only the `heads` depend on the model. The rest holds for any that has the same trees and kernel."""

    findings: KnownFindings = field(default_factory=KnownFindings)
    cards: dict[CardKey, Card] = field(default_factory=dict)
    heads: dict[tuple[str, bool], Head] = field(default_factory=dict)

    def add(self, other: "Known") -> None:
        self.findings.entries.update(other.findings.entries)
        self.findings.notes.update(other.findings.notes)
        self.findings.design.update(other.findings.design)
        self.cards.update(other.cards)
        self.heads.update(other.heads)
