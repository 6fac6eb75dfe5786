"""Thinking: what the prover proves becomes a lemma of the reasoner."""

from logicprob.errors import Contradiction
from logicprob.proving.problems import Problem
from logicprob.proving.proofs import Proof
from logicprob.proving.prover import prove
from logicprob.reasoner import Reasoner
from logicprob.syntax.printer import excerpt
from logicprob.syntax.sentences import SentenceLike, as_sentence
from logicprob.syntax.trees import Node, Sentence, walk

_FIRST_TRY = 2000  # inferences; a short proof of the negation should not wait on a long search for the sentence


def _numerals(sentences: list[Sentence]) -> set[Node]:
    return {node for node in walk(sentences) if node.op == "numeral"}


def _used(proof: Proof, premises: list[Sentence]) -> list[Sentence]:
    """The premises that the proof cites. Numerals differ only while they are mentioned, so mentions count too."""
    cited = [source.sentence for source in proof.sources() if source.role == "axiom"]
    used = [premise for premise in premises if premise in cited]
    asked = [source.sentence for source in proof.sources() if source.role != "axiom"]
    unmentioned = _numerals(cited) - _numerals(used + asked)
    for premise in premises:
        if mentions := unmentioned & _numerals([premise]):
            used.append(premise)
            unmentioned -= mentions
    return used


def _contradiction(conflict: list[Sentence], inferences: int) -> Contradiction:
    for premise in list(conflict):
        rest = [other for other in conflict if other is not premise]
        if prove(Problem(rest), None, inferences).proof is not None:
            conflict = rest
    lines = "".join(f"\n  {excerpt(premise)}" for premise in conflict)
    return Contradiction(f"thinking shows that these cannot all hold; retract one:{lines}", conflict)


def think(reasoner: Reasoner, sentence: SentenceLike, inferences: int = 50_000) -> bool | None:
    """Try to prove the sentence, and to refute it, with up to this many inferences a search.

    Returns True or False once the reasoner gives it 1 or 0, and None, with nothing changed, if it stays open.
    """
    claim = as_sentence(sentence)
    if (known := reasoner.prob(claim)) in (0, 1):
        return known == 1
    premises = reasoner.premises(claim)
    for budget in sorted({min(_FIRST_TRY, inferences), inferences}):
        for verdict, goal in (True, claim), (False, ~claim):
            result = prove(Problem(premises, [goal]), None, budget)
            if result.proof is None:
                continue
            if result.status == "ContradictoryAxioms":
                raise _contradiction(_used(result.proof, premises), inferences)
            reasoner.add_lemma(goal, _used(result.proof, premises))
            return verdict
    return None
