"""Claims about the natural numbers: proved, refuted, or given odds. `assess` is the way in."""

from logicprob.arithmetic.assessment import Finding, assess

__all__ = ["Finding", "assess"]
