"""Estimates against sampling: Boolean circuits from a folder of .bench files, and a wide random network."""

import argparse
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from logicprob import heuristics as h

WORDS = 1 << 14  # of 64 samples each: a little over a million
BATCH = 1000
RARE = 1e-5


def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def sampled(circuit):
    rng, bits = np.random.default_rng(0), [np.zeros(WORDS, np.uint64)]

    def value(literal):
        return ~bits[literal >> 1] if literal & 1 else bits[literal >> 1]

    for gate in circuit.netlist.gates[1:]:
        if gate is None:
            bits.append(rng.integers(1 << 64, size=WORDS, dtype=np.uint64))
        else:
            bits.append((np.bitwise_xor if gate.parity else np.bitwise_and)(value(gate.left), value(gate.right)))
    return np.array([np.bitwise_count(value(circuit.netlist.wires[name])).mean() / 64 for name in circuit.outputs])


def circuits(folder):
    print("circuit      outputs   mean error: independent  tracked   seconds")
    errors = []
    for path in sorted(folder.glob("*.bench")):
        circuit, reading = timed(h.Circuit.load, path)
        tracked, seconds = timed(h.estimate, circuit, h.Everything())
        truth = sampled(circuit)
        errors.append([np.abs(list(guess.values()) - truth).mean() for guess in (h.estimate(circuit), tracked)])
        print(f"{path.stem:12} {len(truth):7} {errors[-1][0]:25.4f} {errors[-1][1]:8.4f} {reading + seconds:9.2f}")
    plain, better = np.mean(errors, axis=0)
    print(f"{'mean':20} {plain:25.4f} {better:8.4f}   ratio {better / plain:.3f}\n")


def rare_thresholds(weights):
    """For each output, where the estimated chance of being above is RARE."""
    low = h.mlp_mean(weights)
    high = low + 50
    for _ in range(20):
        middle = (low + high) / 2
        common = h.mlp_tail(weights, middle) > RARE
        low, high = np.where(common, middle, low), np.where(common, high, middle)
    return low


def sample_network(weights, thresholds, batches, rng):
    """Only what a mean needs is timed, and that leaves out the last layer, which is linear."""
    *hidden, last = (matrix.astype(np.float32) for matrix in weights)

    def forward():
        values = rng.standard_normal((hidden[0].shape[1], BATCH), np.float32)
        for matrix in hidden:
            values = matrix @ values
            np.maximum(values, 0, out=values)
        return values, values.mean(axis=1)

    means, hits, seconds = [], 0, 0
    for _ in range(batches):
        (values, mean), spent = timed(forward)
        means.append(weights[-1] @ mean)
        hits, seconds = hits + (last @ values > thresholds[:, None]).sum(axis=1), seconds + spent
    return np.mean(means, axis=0), np.var(means, axis=0).mean() * BATCH, hits, seconds / (batches * BATCH)


def network(width, samples, seed):
    rng = np.random.default_rng(seed)
    weights = [rng.normal(size=(width, width)) * np.sqrt(2 / width) for _ in range(5)]
    truth, variance, hits, each = sample_network(weights, rare_thresholds(weights), samples // BATCH, rng)
    noise = variance / samples
    print(f"width {width}, 4 hidden layers; {samples:,} samples, whose own error of {noise:.1e} is subtracted")
    print("order   squared error   seconds   samples for that error   their seconds   ratio")
    for order in (1, 2, 3):
        runs = [timed(h.mlp_mean, weights, order) for _ in range(5)]
        error, seconds = np.mean((runs[0][0] - truth) ** 2) - noise, np.median([spent for _, spent in runs])
        needed = variance / error
        theirs = needed * each
        print(f"{order:5} {error:15.1e} {seconds:9.4f} {needed:24,.0f} {theirs:15.3f} {theirs / seconds:7.0f}")
    ratios = hits / (samples * RARE)
    low, median, high = np.percentile(ratios, [0, 50, 100])
    print(f"sampled over estimated, for a chance of {RARE:g}: median {median:.2f}, from {low:.2f} to {high:.2f}")
    print(f"within a factor of 2: {((ratios >= 0.5) & (ratios <= 2)).sum()} of {width} outputs")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("circuits", type=Path, nargs="?", help="a folder of .bench files")
    parser.add_argument("--width", type=int, default=256)
    parser.add_argument("--samples", type=int, default=8_000_000, help="0 leaves the network out")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with threadpool_limits(1):
        if options.circuits:
            circuits(options.circuits)
        if options.samples:
            network(options.width, options.samples, options.seed)


if __name__ == "__main__":
    main()
