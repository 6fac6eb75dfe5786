"""Demos, each run by `logicprob demo NAME`, and example scripts."""
