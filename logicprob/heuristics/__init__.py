"""Estimates by the presumption of independence."""
