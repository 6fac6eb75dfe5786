"""Probabilities for first-order sentences: 1 for what is proved, learned beliefs for the rest."""

from logicprob.errors import ArgumentError, Contradiction, LimitExceeded, LogicprobError, ParseError, SolverError
from logicprob.reasoner import Reasoner
from logicprob.shell.plots import plot_beliefs, plot_moments
from logicprob.syntax.parser import parse
from logicprob.syntax.sentences import canonical, complexity, equivalent, substitute
from logicprob.syntax.trees import Sentence, Term, atom

__all__ = [
    "ArgumentError",
    "Contradiction",
    "LimitExceeded",
    "LogicprobError",
    "ParseError",
    "Reasoner",
    "Sentence",
    "SolverError",
    "Term",
    "atom",
    "canonical",
    "complexity",
    "equivalent",
    "parse",
    "plot_beliefs",
    "plot_moments",
    "substitute",
]
