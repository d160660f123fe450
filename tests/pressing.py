"""A second press of a button, while the first is still under its spinner."""

from concurrent.futures import ThreadPoolExecutor

from tests.support import until


def twice_at_once(provider, press):
    provider.delay, before = 0.5, len(provider.calls)
    with ThreadPoolExecutor() as threads:
        first = threads.submit(press)
        until(lambda: first.done() or len(provider.calls) > before)
        second = press()
        return first.result(), second
