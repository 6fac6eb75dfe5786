"""Agents that choose what to observe and what to do (§5)."""
