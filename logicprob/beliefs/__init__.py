"""Priors, extension and updating, on worlds and on moments."""
