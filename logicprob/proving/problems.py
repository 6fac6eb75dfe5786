"""A problem: what is given, and what is to be proved from it."""

from dataclasses import dataclass, field

from logicprob.syntax.arguments import read_sentences
from logicprob.syntax.trees import Sentence

IMPLICIT = ""  # in place of a name, for what the language itself says: that numerals differ, for one


@dataclass
class Problem:
    """Closed sentences. All the conjectures are to be proved; with none, the axioms are to be refuted."""

    axioms: list[Sentence] = field(default_factory=list)
    conjectures: list[Sentence] = field(default_factory=list)
    names: dict[Sentence, str] = field(default_factory=dict)  # of the axioms, for proofs to cite
    denials: set[Sentence] = field(default_factory=set)  # the axioms that came as negated conjectures
    goal_names: dict[Sentence, str] = field(default_factory=dict)  # apart, as a conjecture may repeat an axiom

    def __post_init__(self) -> None:
        self.axioms = read_sentences(self.axioms, "axioms")
        self.conjectures = read_sentences(self.conjectures, "conjectures")
