"""What an observation is expected to tell: its mutual information with the sentences of interest."""

from collections.abc import Iterable, Sequence
from math import log2

from logicprob.agents.candidates import likely_questions
from logicprob.reasoner import Reasoner
from logicprob.syntax.sentences import SentenceLike, as_sentence
from logicprob.syntax.trees import Sentence

Sentences = SentenceLike | Iterable[SentenceLike]
_DIGITS = 12  # beyond which a difference in bits is rounding, and must not break a tie


def listed(sentences: Sentences) -> list[Sentence]:
    """One sentence or many, without repeats."""
    return list(dict.fromkeys(map(as_sentence, [sentences] if isinstance(sentences, str | Sentence) else sentences)))


def entropy(probability: float) -> float:
    return -sum(p * log2(p) for p in (probability, 1 - probability) if p > 0)


def best_question(
    reasoner: Reasoner, about: Sentences, candidates: Sentences | None = None
) -> list[tuple[Sentence, float]]:
    """Each candidate with the bits that learning its truth is expected to tell about `about`, best first.

    For several sentences the bits are summed. With no candidates, some are made from the symbols in the
    statements, and those that would tell nothing are left out.
    """
    subjects = listed(about)
    mindful = with_in_mind(reasoner, subjects)
    unsettled = [subject for subject in subjects if 0 < mindful.prob(subject) < 1]
    questions = likely_questions(unsettled, reasoner.said()) if candidates is None else listed(candidates)
    scored = [(question, _information(mindful, unsettled, question)) for question in questions]
    return sorted((pair for pair in scored if pair[1] or candidates is not None), key=lambda pair: -pair[1])


def with_in_mind(reasoner: Reasoner, subjects: Sequence[Sentence]) -> Reasoner:
    """A copy that considers the subjects. Otherwise a hypothesis would not bear on the chance of an answer."""
    other = reasoner.copy()
    other.consider(*subjects)
    return other


def _information(reasoner: Reasoner, subjects: Sequence[Sentence], question: Sentence) -> float:
    """Measured from the mean of the two posteriors, so that an approximation cannot pass for information."""
    chance = reasoner.prob(question)
    if chance in (0, 1):
        return 0.0
    if_true, if_false = ([reasoner.prob(s, given=answer) for s in subjects] for answer in (question, ~question))
    bits = sum(
        entropy(chance * yes + (1 - chance) * no) - chance * entropy(yes) - (1 - chance) * entropy(no)
        for yes, no in zip(if_true, if_false, strict=True)
    )
    return max(0.0, round(float(bits), _DIGITS))
