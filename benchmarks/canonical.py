"""How the time of `canonical` grows with the length of a sentence, flat or nested."""

import time
from functools import reduce

import logicprob as lp


def nested(template, symbols):
    """`template` has about four symbols, and {} where the rest of the sentence goes."""
    before, after = template.split("{}")
    count = symbols // 4
    return "".join(before.replace("#", str(i)) for i in range(count)) + "Z" + after * count


SHAPES = {
    "flat": lambda n: " & ".join(f"A{i}" for i in range(n // 2)),
    "alternating": lambda n: nested("A# & (B# | ({}))", n),
    "surfacing late": lambda n: nested("A# & ~(~({}) & true)", n),
    "biconditionals": lambda n: " <-> ".join(f"A{i}" for i in range(n // 2)),
    "quantifiers": lambda n: nested("forall v#. P(v#) & ({})", n),
    "balanced": lambda n: reduce(
        lambda level, depth: (
            [f"({a} {'&|'[depth % 2]} {b})" for a, b in zip(level[::2], level[1::2], strict=False)]
            + level[len(level) & ~1 :]
        ),
        range(20),
        [f"A{i}" for i in range(n // 2)],
    )[0],
}


def seconds(text):
    sentence, times = lp.parse(text), []
    for _ in range(5):
        start = time.perf_counter()
        lp.canonical(sentence)
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    for name, shape in SHAPES.items():
        small, medium, large = (seconds(shape(symbols)) for symbols in (1000, 10_000, 100_000))
        print(f"{name}: {large:.2f} s at 100,000 symbols; growth {medium / small:.1f}×, then {large / medium:.1f}×")
