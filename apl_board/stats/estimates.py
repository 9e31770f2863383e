"""The interval around one score."""

import math
from dataclasses import dataclass, replace

import numpy as np

from apl_board.stats.clusters import Clusters, usable
from apl_board.stats.numerics import Floats, Scores, mean, quantile, sum_of_squares

# Between these magnitudes, squares and their ratios stay within floating point.
_SMALLEST = 1e-70
_LARGEST = 1e70
# Scores this close differ by rounding alone, which is no measure of their spread.
_ROUNDING = 1e-12
_STDERRS_IN_AN_INTERVAL = 3.92
_NORMAL_QUANTILE = quantile(None)


@dataclass(frozen=True, slots=True)
class Estimate:
    """A score with its 95% interval."""

    value: float
    low: float
    high: float
    # count, count-upper-bound, assumed-count, stderr, reported-interval, items or items-clustered
    method: str
    # Independent 0/1 items that would be as precise; None where tests use `stderr` as it is.
    effective_n: float | None
    stderr: float  # 0 for a count at a score of 0 or 1, whose interval still has width
    df: float | None = None  # None where the quantile is the normal one
    clusters: int | None = None
    count: int | None = None
    points: bool = False

    def __hash__(self) -> int:
        """Two fields all but settle the others, and a large build hashes each estimate often."""
        return hash((self.value, self.low))


def from_summary(
    value: float,
    *,
    count: int | None,
    stderr: float | None,
    points: bool = False,
    count_applies: bool = True,
    prefer_stderr: bool = False,
    upper_bound: bool = False,
) -> Estimate | None:
    """The interval from an item count or a reported standard error; None if neither gives one.

    `count_applies` says that the value is a plain mean of `count` items. `upper_bound` says that
    the items may lie between 0 and 1, so that the count overstates the width.
    """
    value = float(value)
    count = int(count) if count is not None and 1 <= count < _LARGEST else None
    if points:
        if stderr is None:
            return None
        return _in_points(value, float(stderr), "stderr", None, None, count)
    if not 0 <= value <= 1:
        return None
    size = count if count_applies else None
    if stderr is not None and (prefer_stderr or size is None):
        reported = _wilson_from_stderr(value, float(stderr), count)
        if reported is not None:
            return reported
    if size is None:
        return None
    method = "count-upper-bound" if upper_bound else "count"
    return _wilson(value, float(size), method, None, None, count)


def from_stderr(value: float, stderr: float, *, count: int | None, points: bool) -> Estimate | None:
    """The normal interval, for a score that is no mean of items from 0 to 1."""
    estimate = _in_points(float(value), float(stderr), "stderr", None, None, count)
    return estimate and replace(estimate, points=points)


def from_interval(
    value: float, low: float, high: float, *, count: int | None, points: bool
) -> Estimate | None:
    """A published 95% interval, as it is. None if it has no width."""
    stderr = (high - low) / _STDERRS_IN_AN_INTERVAL
    if not _SMALLEST < stderr < _LARGEST:
        return None
    # A change of unit must not leave the score just outside.
    low, high = min(low, value), max(high, value)
    return Estimate(value, low, high, "reported-interval", None, stderr, None, None, count, points)


def from_items(
    scores: Scores, clusters: Clusters | None = None, *, points: bool = False
) -> Estimate | None:
    """The interval around the mean of per-item scores.

    None for no items or scores out of range, and for points that show no spread.
    """
    scores = np.asarray(scores, dtype=np.float64)
    count = len(scores)
    if count == 0:
        return None
    lowest, highest = float(scores.min()), float(scores.max())
    floor, ceiling = (-_LARGEST, _LARGEST) if points else (0, 1)
    if not floor <= lowest <= highest <= ceiling:
        return None
    clusters = usable(clusters)
    method = "items" if clusters is None else "items-clustered"
    groups = None if clusters is None else clusters.count
    value = min(max(mean(scores), lowest), highest)
    if highest - lowest <= _ROUNDING * (max(-lowest, highest) if points else 1):
        return None if points else _wilson(value, float(count), method, None, groups, count)

    binary = not points and all_binary(scores)
    if binary and clusters is None:
        return _wilson(value, float(count), method, None, None, count)
    variance = item_variance(scores, points=points) / count
    df = count - 1.0
    if clusters is not None:
        variance = max(variance, sum_of_squares(clusters.jackknife_terms(scores)))
        df = clusters.df
    if points:
        return _in_points(value, math.sqrt(variance), method, df, groups, count)
    # A mean can round to exactly 1 although its items differ.
    effective_n = value * (1 - value) / variance or float(count)
    return _wilson(value, effective_n, method, df, groups, count)


def item_variance(scores: Floats, *, points: bool) -> float:
    """p(1−p) for 0/1 scores or a single one, else the sample variance."""
    centre = mean(scores)
    if len(scores) == 1 or (not points and all_binary(scores)):
        return 0.0 if points else centre * (1 - centre)
    return sum_of_squares(scores - centre) / (len(scores) - 1)


def stderr_implausible(value: float, count: int, stderr: float) -> bool:
    """Whether a mean of 0/1 items reports over twice, or under half, the error of its count."""
    if count < 1 or not 0 <= value <= 1:
        return False
    implied = math.sqrt(value * (1 - value) / count)
    return not implied / 2 <= stderr <= implied * 2


def all_binary(scores: Scores) -> bool:
    return bool(((scores == 0) | (scores == 1)).all())


def _wilson_from_stderr(value: float, stderr: float, count: int | None) -> Estimate | None:
    if not (_SMALLEST < value < 1 and _SMALLEST < stderr < _LARGEST):
        return None
    return _wilson(value, value * (1 - value) / stderr**2, "stderr", None, None, count)


def _wilson(
    value: float, n: float, method: str, df: float | None, clusters: int | None, count: int | None
) -> Estimate | None:
    q = _NORMAL_QUANTILE if df is None else quantile(df)
    spread = value * (1 - value)
    centre = (n * value + q * q / 2) / (n + q * q)
    margin = q * math.sqrt(n * spread + q * q / 4) / (n + q * q)
    # Rounding must not leave the score outside its interval, or the interval outside 0..1.
    low = max(0.0, min(value, centre - margin))
    high = min(1.0, max(value, centre + margin))
    if low >= high:
        return None
    return Estimate(value, low, high, method, n, math.sqrt(spread / n), df, clusters, count, False)


def _in_points(
    value: float,
    stderr: float,
    method: str,
    df: float | None,
    clusters: int | None,
    count: int | None,
) -> Estimate | None:
    if not (_SMALLEST < stderr < _LARGEST and abs(value) < _LARGEST):
        return None
    margin = quantile(df) * stderr
    low, high = value - margin, value + margin
    if low >= high:
        return None
    return Estimate(value, low, high, method, None, stderr, df, clusters, count, True)
