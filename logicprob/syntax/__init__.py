"""Sentences as trees: reading, printing, comparing and measuring them."""
