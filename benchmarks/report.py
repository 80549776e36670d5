"""Timing and table printing for the scripts."""

import statistics
import time


def best_seconds(call, budget=0.5, at_least=3):
    """The shortest of several runs. The first, which may compile, counts only if it is long."""
    times = []
    deadline = time.perf_counter() + budget
    while len(times) < at_least or time.perf_counter() < deadline:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
        if len(times) > 1 and times[-1] > 4 * budget:
            break
    return min(times)


def best_of_each(calls, n_turns=3, budget=0.1):
    """Time calls in turns, so that a slow spell meets them all. Long ones run twice."""
    best = [float("inf")] * len(calls)
    for turn in range(n_turns):
        for number, call in enumerate(calls):
            if turn < 2 or best[number] < 3:
                best[number] = min(best[number], best_seconds(call, budget, at_least=1))
    return best


def duration(seconds):
    if seconds >= 0.9995:
        return f"{seconds:.3g} s" if seconds < 999 else f"{seconds:,.0f} s"
    return f"{seconds * 1e3:.3g} ms" if seconds >= 0.9995e-3 else f"{seconds * 1e6:.3g} µs"


def ratio(value):
    return f"{value:,.0f}x" if value >= 20 else f"{value:.1f}x" if value >= 2 else f"{value:.2f}x"


def percent(values):
    """The mean and the standard deviation of some accuracies."""
    spread = f" ± {100 * statistics.pstdev(values):.1f}" if len(values) > 1 else ""
    return f"{100 * statistics.fmean(values):.1f}{spread}"


def print_header(*titles):
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
