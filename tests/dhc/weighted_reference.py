"""The weighted and directed definitions in exact arithmetic, sharing nothing with the package."""

import math
from fractions import Fraction
from itertools import accumulate

import numpy as np

from tests.reference import entropy


def sources_of(matrix, mode):
    """For each node, the (node, weight) pairs that count for it."""
    sources = [[] for _ in matrix]
    for tail, head in np.argwhere(matrix).tolist():
        weight = float(matrix[tail, head])
        weight = int(weight) if weight.is_integer() else Fraction(weight)
        if mode != "in":
            sources[tail].append((head, weight))
        if mode in ("in", "all"):
            sources[head].append((tail, weight))
    return sources


def h_operator(values_and_weights):
    ordered = sorted(values_and_weights, reverse=True)
    sums = accumulate(weight for _, weight in ordered)
    return max(map(min, sums, (value for value, _ in ordered)), default=0)


def strengths(sources):
    return [sum(weight for _, weight in own) for own in sources]


def rounds(sources):
    found = [strengths(sources)]
    while True:
        following = [h_operator((found[-1][u], weight) for u, weight in own) for own in sources]
        if following == found[-1]:
            return found
        found.append(following)


def entropies(sources, all_rounds):
    mean = Fraction(sum(all_rounds[0])) / max(sum(map(len, sources)), 1) or 1
    half = Fraction(1, 2)
    return [entropy([math.floor(value / mean + half) for value in row]) for row in all_rounds]


def peel(sources):
    """Remove the node of least remaining strength, again and again."""
    dependents = [[] for _ in sources]
    for v, own in enumerate(sources):
        for u, weight in own:
            dependents[u].append((v, weight))
    left, cores, level = dict(enumerate(strengths(sources))), [0] * len(sources), 0
    while left:
        weakest = min(left, key=left.get)
        cores[weakest] = level = max(level, left.pop(weakest))
        for v, weight in dependents[weakest]:
            if v in left:
                left[v] -= weight
    return cores
