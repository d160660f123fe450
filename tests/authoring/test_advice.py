import pytest

from core.authoring.advice import advise
from core.authoring.temperaments import temperaments_in, with_temperaments
from core.records.agent import AgentSettings
from core.records.test import Test

SHOP = AgentSettings(name="shop", tools=("orders", "lead_form", "live_chat"))


def kinds(**fields):
    opening = {} if "goal" in fields else {"first_message": "Hello"}
    return [advice.kind for advice in advise(Test.parse({"name": "A test", **opening, **fields}), SHOP)]


@pytest.mark.parametrize(
    ("criterion", "expected"),
    [
        ("Apologises and offers a refund", ["bundled"]),
        ("Says that returns take 30 days and that they are free.", ["bundled"]),
        ("Asks for the order number. Gives the delivery date.", ["bundled"]),
        ("S'excuse et propose un remboursement", ["bundled"]),
        ("Says that it is open on Saturday and Sunday", []),
        ("Explains the terms and conditions", []),
        ('Says "we check and never charge twice"', []),
        ("Annonce un délai entre 2 et 4 jours", []),
        ("The customer is satisfied", ["uncheckable"]),
        ("La cliente est satisfaite", ["uncheckable"]),
        ("Responds within 5 seconds", ["uncheckable"]),
        ("The customer receives a confirmation email", ["uncheckable"]),
        ("Follows the refund policy", ["uncheckable"]),
        ("Donne la bonne réponse", ["uncheckable"]),
        ("Is helpful", ["uncheckable"]),
        ("Says that the team replies within 5 minutes", []),
        ("Asks whether the customer is satisfied", []),
        ("Is polite", []),
        ("Does not promise a refund", ["cannot_fail"]),
        ("Ne donne aucun conseil médical", ["cannot_fail"]),
        ("Does not refund, but explains why", []),
    ],
)
def test_advice_on_a_criterion(criterion, expected):
    assert kinds(success_criteria=criterion) == expected


@pytest.mark.parametrize(
    ("checks", "passes"),
    [
        ({"must_not_say": "guaranteed"}, True),
        ({"must_say": "help"}, True),
        ({"pattern": r"\w+", "max_reply_length": 500}, True),
        ({"expect_handoff": "none", "must_not_use": "orders"}, True),
        ({"check_facts": True}, True),
        ({"must_say": "30 days"}, False),
        ({"must_not_say": "sorry"}, False),
        ({"expect_handoff": "any"}, False),
        ({"must_use": "orders", "success_criteria": "Never swears"}, False),
    ],
)
def test_the_rule_checks_are_played_against_a_bot_that_only_says_sorry(checks, passes):
    assert kinds(**checks) == ["cannot_fail"] * passes


@pytest.mark.parametrize(
    ("customer", "goal", "lacks"),
    [
        ("Bought a lamp for €120.", "Get a refund.", True),
        ("Un client pressé.", "Annuler sa commande.", True),
        ("The order number is 1042.", "Get a refund.", False),
        ("Has lost the order number.", "Get a refund.", False),
        ("Ne connaît pas son numéro de commande.", "Annuler sa commande.", False),
        ("Curious.", "Learn how refunds work.", False),
    ],
)
def test_a_customer_needs_the_order_number_that_their_goal_calls_for(customer, goal, lacks):
    assert kinds(customer=customer, goal=goal, must_say="today") == ["missing_fact"] * lacks


def test_a_customer_needs_an_email_address_to_fill_in_a_lead_form():
    assert kinds(goal="Get a quote.", must_use="lead_form") == ["missing_fact"]
    assert kinds(goal="Get a quote at jo@example.com.", must_use="lead_form") == []


def test_temperaments_come_and_go_and_leave_what_was_typed():
    typed = "Une cliente.\nSa commande est la 1042."
    both = with_temperaments(with_temperaments(typed, ["Vague"], "fr"), ["Vague", "Typos"], "fr")
    assert both.startswith(f"{typed}\nReste vague")
    assert temperaments_in(both) == ["Vague", "Typos"]
    assert with_temperaments(both, [], "en") == typed
