from tests.runs.simulation import figures


def test_confirming_is_rarely_wrong_catches_real_breaks_and_is_cheap():
    measured = figures(4000, seed=1)
    assert measured["runs with a false regression"] <= 0.02
    assert measured["caught, 98% to 5%"] >= 0.9
    assert measured["more chats"] <= 0.5
