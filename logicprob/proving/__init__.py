"""Proof search, and belief while it runs."""
