"""What a random ReLU network outputs on average, and how rarely it outputs much more, without running it."""

import numpy as np

from logicprob.heuristics import mlp_mean, mlp_tail
from logicprob.shell.comparison import Comparison

WIDTH, SAMPLES = 64, 200_000


def run() -> Comparison:
    print(f"A random network of width {WIDTH} with two hidden layers, on Gaussian input.")
    rng = np.random.default_rng(0)
    weights = [rng.normal(size=(rows, WIDTH)) * np.sqrt(2 / WIDTH) for rows in (WIDTH, WIDTH, 1)]
    values = rng.standard_normal((WIDTH, SAMPLES), np.float32)
    for matrix in weights[:-1]:
        values = np.maximum(matrix.astype(np.float32) @ values, 0)
    outputs = weights[-1][0].astype(np.float32) @ values

    comparison, source = Comparison(), f"{SAMPLES:,} samples"
    orders = {"nothing yet": 1, "covariances": 2, "third cumulants": 3}
    means = {label: mlp_mean(weights, order)[0] for label, order in orders.items()}
    comparison.record("E[output]", means, outputs.mean(), source)
    high = round(float(np.quantile(outputs, 0.999)), 1)
    chances = {label: mlp_tail(weights, high, order)[0] for label, order in orders.items()}
    comparison.record(f"P(output > {high})", chances, (outputs > high).mean(), source)
    print("\nEach estimate costs a few matrix products, however rare the event.")
    return comparison
