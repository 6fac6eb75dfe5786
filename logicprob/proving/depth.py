"""Room to recurse over deep terms."""

from functools import partial

from logicprob.syntax.trees import room_to_recurse

MAX_DEPTH = 2000
deep_terms = partial(room_to_recurse, MAX_DEPTH, frames=3)
