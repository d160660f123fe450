import random

import pytest

from core.prompts import difference, interval
from core.records.outcome import Tally


def scores(*passes, repeats=3):
    return {str(n): Tally(passed=passed, failed=repeats - passed) for n, passed in enumerate(passes)}


def test_the_interval_is_wilsons():
    assert interval(0.8, 25) == pytest.approx((0.6087, 0.9114), abs=1e-4)
    assert interval(1, 10) == (pytest.approx(0.7225, abs=1e-4), 1)


@pytest.mark.parametrize(("fixed", "p_value", "real"), [(5, 0.0625, False), (6, 0.03125, True)])
def test_it_takes_six_fixed_cases_to_beat_noise_however_many_repeats(fixed, p_value, real):
    found = difference(scores(*[0] * fixed, 10, repeats=10), scores(*[10] * fixed, 10, repeats=10))
    assert (len(found.fixed), found.p_value, found.more_than_noise) == (fixed, p_value, real)


def test_many_changes_agree_with_the_exact_sign_test():
    found = difference(scores(*[0] * 60, *[3] * 40), scores(*[3] * 60, *[0] * 40))
    assert (found.p_value, found.change) == (pytest.approx(0.0569, abs=0.001), pytest.approx(0.2))


def test_more_comparisons_raise_the_bar():
    assert not difference(scores(*[0] * 6), scores(*[3] * 6), comparisons=3).more_than_noise


def test_a_case_with_only_errors_is_not_compared_and_one_slip_breaks_nothing():
    found = difference(scores(3, 3, 3), {**scores(2, 0), "2": Tally(errors=3)})
    assert (found.cases, found.broke) == (2, ["1"])


@pytest.mark.parametrize("cases", [25, 150])
def test_noise_is_seldom_called_a_difference(cases):
    luck = random.Random(1)
    rates = [luck.choice([0.05, 0.5, 0.8, 0.98]) for _ in range(cases)]

    def run():
        return scores(*(sum(luck.random() < rate for _ in range(3)) for rate in rates))

    assert sum(difference(run(), run()).more_than_noise for _ in range(200)) <= 14
