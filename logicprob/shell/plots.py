"""Plots of belief over time and of the moment matrix. Each returns a matplotlib figure."""

import io
from collections.abc import Iterable, Mapping, Sequence
from math import ceil, log2
from os import PathLike
from typing import Any

from logicprob.errors import LogicprobError
from logicprob.reasoner import Reasoner
from logicprob.syntax.printer import shorten
from logicprob.syntax.sentences import SentenceLike, as_sentence
from logicprob.syntax.trees import Sentence

Sentences = SentenceLike | Iterable[SentenceLike] | None

_POINTS, _DEFAULT_LINES, _LABELLED = 200, 6, 40


def new_figure(width: float, height: float) -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise LogicprobError('plots need matplotlib; in a clone, run: pip install ".[plot]"') from None
    figure: Any = Figure(figsize=(width, height), layout="constrained")

    def as_png() -> bytes:
        figure.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()

    figure._repr_png_ = as_png  # a notebook shows it even if pyplot was never imported
    return figure


def save_figure(figure: Any, path: str | PathLike[str] | None) -> Any:
    try:
        if path is not None:
            figure.savefig(path, dpi=110)
    except (OSError, ValueError) as error:
        raise LogicprobError(f"cannot write the plot to {path}: {error}") from None
    return figure


def _label(text: object) -> str:
    """Matplotlib takes dollars for mathematics, and hides a label that starts with an underscore."""
    return " " + shorten(str(text), 60).replace("$", r"\$")


def over_time(title: str, beliefs: Mapping[str, Sequence[float]], surprises: Sequence[float], step: int = 1) -> Any:
    """Each belief has a value before any observation, and one after each `step` of them."""
    figure = new_figure(8, 5)
    belief, surprise = figure.subplots(2, sharex=True, height_ratios=[3, 2])
    ends = [min(count, len(surprises)) for count in range(0, len(surprises) + step, step)]
    for label, values in beliefs.items():
        belief.plot(ends, values, marker=".", label=_label(label))
    belief.set(title=title, ylabel="probability", ylim=(-0.03, 1.03))
    if beliefs:
        belief.legend(frameon=False)
    surprise.bar(range(1, len(surprises) + 1), surprises, color="grey")
    surprise.set(xlabel="observations", ylabel="surprise (bits)")
    surprise.xaxis.get_major_locator().set_params(integer=True)
    return figure


def _chosen(reasoner: Reasoner, sentences: Sentences, most: int) -> list[Sentence]:
    if sentences is None:
        return [sentence for sentence, _ in reasoner.hypotheses()[:most]]
    return list(map(as_sentence, [sentences] if isinstance(sentences, str | Sentence) else sentences))


def plot_beliefs(reasoner: Reasoner, sentences: Sentences = None, path: str | PathLike[str] | None = None) -> Any:
    """How the sentences, or else the likeliest hypotheses, fared as the observations came in."""
    replay, seen = Reasoner(**reasoner.settings()), [s.sentence for s in reasoner.said() if s.kind == "observe"]
    for said in reasoner.said():
        if said.kind not in ("observe", "lemma"):
            replay.tell(said)
    beliefs = {sentence: [replay.prob(sentence)] for sentence in _chosen(reasoner, sentences, _DEFAULT_LINES)}
    surprises, step = [], max(1, ceil(len(seen) / _POINTS))
    for start in range(0, len(seen), step):
        surprises += [abs(log2(replay.observe(sentence))) for sentence in seen[start : start + step]]
        for sentence, values in beliefs.items():
            values.append(replay.prob(sentence))
    return save_figure(over_time("", {str(s): values for s, values in beliefs.items()}, surprises, step), path)


def plot_moments(reasoner: Reasoner, sentences: Sentences = None, path: str | PathLike[str] | None = None) -> Any:
    """The matrix of P(φ ∧ ψ) over `true` and the sentences, or else the hypotheses."""
    rows = _chosen(reasoner, sentences, _LABELLED)
    figure = new_figure(8, 6.5)
    axes = figure.subplots()
    figure.colorbar(axes.imshow(reasoner.moments(rows), vmin=0, vmax=1), label="probability of both")
    if len(rows) <= _LABELLED:
        axes.set_yticks(range(len(rows) + 1), [f"{_label(row)}  ({n})" for n, row in enumerate(["true", *rows])])
        axes.set_xticks(range(len(rows) + 1))
    return save_figure(figure, path)
