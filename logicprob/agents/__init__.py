"""Agents that choose what to observe (§5.1)."""

from logicprob.agents.planners import Agent, GreedyLearner, PatientLearner, Plan, UtilityMaximiser
from logicprob.agents.questions import best_question

__all__ = ["Agent", "GreedyLearner", "PatientLearner", "Plan", "UtilityMaximiser", "best_question"]
