"""The one model: statements and what was learned in, and on request the factor graph around some cells out.

program → grounding → strata → network is the pipeline, and docs/model.md is what it computes.
"""
