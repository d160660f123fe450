"""A simulated suite, put through the real decision code. `python -m tests.runs.simulation` prints its figures."""

import random

from core.records.outcome import Tally
from core.runs.evidence import Evidence

SUITE = [0.98] * 20 + [0.7] * 5


def check(rng, old_rate, new_rate):
    """One test's change, and the chats that confirming it took."""
    rates = {"old": old_rate, "new": new_rate}

    def play(side):
        return "pass" if rng.random() < rates[side] else "fail"

    evidence = Evidence(Tally.of([play("old")]), Tally.of([play("new")]))
    if not evidence.flipped:
        return "same", 0
    while side := evidence.next_side():
        evidence = evidence.plus(side, play(side))
    return evidence.change(), evidence.old.total + evidence.new.total - 2


def figures(runs, seed):
    rng = random.Random(seed)
    unchanged = [[check(rng, rate, rate) for rate in SUITE] for _ in range(runs)]

    def caught(old_rate, new_rate):
        return sum(check(rng, old_rate, new_rate)[0] == "regressed" for _ in range(runs)) / runs

    return {
        "runs with a false regression": sum(any(change == "regressed" for change, _ in run) for run in unchanged)
        / runs,
        "more chats": sum(chats for run in unchanged for _, chats in run) / runs / len(SUITE),
        "caught, 98% to 5%": caught(0.98, 0.05),
        "caught, 98% to 50%": caught(0.98, 0.5),
        "caught, 70% to 5%": caught(0.7, 0.05),
    }


if __name__ == "__main__":
    for name, share in figures(50_000, seed=2).items():
        print(f"{share:6.1%}  {name}")
