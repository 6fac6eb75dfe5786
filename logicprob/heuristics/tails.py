"""The chance that a nearly Gaussian number is far above its mean.

Edgeworth's series goes negative out there. A network's output is close to a Gaussian times a random scale that all
neurons share, so it is modelled as a normal inverse Gaussian, whose saddle point has a closed form.
"""

import numpy as np
from scipy.special import ndtr

from logicprob.solvers.problem import Array


def upper_tail(z: Array, skew: Array, mixing: float) -> Array:
    """At `z` standard deviations. The excess kurtosis is 3 × `mixing` + 4/3 × skew²."""
    z = np.clip(np.where(np.abs(z) < 1e-6, 1e-6, z), -1e9, 1e9)
    tilt = skew / 3
    # The floors matter only past the end of a bounded tail.
    width = np.sqrt(np.maximum(1 + 2 * tilt * z + mixing * z * z, 0.01))
    total = np.maximum(width + 1 + tilt * z, 0.1)
    root = z * np.sqrt(2 / total)  # of twice the rate function
    chances: Array = ndtr(-root - np.log((width + 1) * np.sqrt(width / (2 * total))) / root)  # Barndorff-Nielsen's r*
    return chances
