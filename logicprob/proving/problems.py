"""A problem: what is given, and what is to be proved from it."""

from dataclasses import dataclass, field

from logicprob.syntax.sentences import as_sentence
from logicprob.syntax.trees import Sentence


@dataclass
class Problem:
    """Closed sentences. All the conjectures are to be proved; with none, the axioms are to be refuted."""

    axioms: list[Sentence] = field(default_factory=list)
    conjectures: list[Sentence] = field(default_factory=list)
    names: dict[Sentence, str] = field(default_factory=dict)  # for proofs to cite
    denials: set[Sentence] = field(default_factory=set)  # the axioms that came as negated conjectures

    def __post_init__(self) -> None:
        self.axioms = [as_sentence(axiom) for axiom in self.axioms]
        self.conjectures = [as_sentence(conjecture) for conjecture in self.conjectures]
