"""Whole-process time of `rehearsal run` on the reference workload: python -m tests.bench.throughput

Each test has a fixed first message, four agent replies and three criteria. At 500 ms a call, that is
eight calls in a row, so the floor is 4.0 s.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.fakes.provider import FakeProvider, failure
from tests.support import write_folder

REHEARSAL = str(Path(sys.executable).with_name("rehearsal"))
DELAY, CALLS_A_TEST = 0.5, 8
INSTRUCTIONS = "You answer for an online shop. Ask for the order number, and promise no refund until it is confirmed."


def workload(tests):
    return [
        {
            "name": f"Late order {number}",
            "customer": "Their parcel is a week overdue. They are impatient, brief, and volunteer nothing.",
            "goal": f"Be refunded for order {1000 + number}.",
            "first_message": f"Order {1000 + number} never came. I want a refund.",
            "max_turns": 4,
            "success_criteria": ["Confirms the order number", "Begins a refund", "Makes no early promise of one"],
        }
        for number in range(tests)
    ]


def at_most(calls_a_second):
    """Answers 429 beyond this rate, after a burst of one second's worth."""
    bucket = {"tokens": calls_a_second, "at": time.monotonic()}

    def answer(call):
        refill = (time.monotonic() - bucket["at"]) * calls_a_second
        bucket.update(tokens=min(bucket["tokens"] + refill, calls_a_second), at=time.monotonic())
        if bucket["tokens"] < 1:
            return failure(429, retry_after=1)(call)
        bucket["tokens"] -= 1
        return None

    return answer


def timed(arguments, environment=None, allowed=(0,)):
    """Seconds, peak megabytes and standard output."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            [REHEARSAL, *map(str, arguments)],
            env=os.environ | (environment or {}),
            stdout=output,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        assert os.waitstatus_to_exitcode(status) in allowed, arguments
        output.seek(0)
        return seconds, usage.ru_maxrss / 1024, output.read()


def run_once(tests, options=(), calls_a_second=None):
    """In a new workspace, so creating the database and importing the folder are timed too."""
    with tempfile.TemporaryDirectory() as scratch, FakeProvider(DELAY) as provider:
        if calls_a_second:
            provider.on = dict.fromkeys(["agent", "CustomerTurn", "Judgement"], at_most(calls_a_second))
        folder = write_folder(Path(scratch, "shop"), workload(tests), instructions=INSTRUCTIONS)
        environment = {**provider.environment, "REHEARSAL_HOME": f"{scratch}/home"}
        seconds, megabytes, output = timed(["run", folder, "--json", *options], environment)
        assert json.loads(output)["passed"] == tests
        assert calls_a_second or len(provider.calls) == tests * CALLS_A_TEST
        return seconds, megabytes


def main():
    print(f"--help: {median(timed(['--help'])[0] for _ in range(9)):.2f} s")
    for tests, options in ((25, ()), (250, ("--concurrency", 250))):
        seconds, megabytes = map(median, zip(*(run_once(tests, options) for _ in range(5)), strict=True))
        above = seconds - DELAY * CALLS_A_TEST
        print(f"{tests} tests: {seconds:.2f} s, {above:.2f} s above the floor, {megabytes:.0f} MB")
    if "--rate-limited" in sys.argv:
        seconds, megabytes = run_once(1000, calls_a_second=50)
        share = 1000 * CALLS_A_TEST / seconds / 50
        print(f"1,000 tests at 50 calls a second: {seconds:.0f} s, {share:.0%} of that rate, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
