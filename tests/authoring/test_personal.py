import re
import unicodedata

import pytest
from stdnum import iban, luhn

from core.authoring.personal import Replacer, find_replacements, texts_of, with_stand_ins
from core.records.suite import Case, SuiteSettings
from core.records.test import Test


def replaced(*texts, **hints):
    return list(map(Replacer(find_replacements(texts, **hints)), texts))


@pytest.mark.parametrize(
    ("text", "details"),
    [
        ("Hi, my name is Priya Raghunathan.", {"Priya": "name", "Raghunathan": "name"}),
        ("hi its dave again", {"dave": "name"}),
        ("Oluwaseun here.", {"Oluwaseun": "name"}),
        ("Dear Mr O'Rourke,", {"O'Rourke": "name"}),
        ("je suis mme rousseau", {"rousseau": "name"}),
        ("Le colis d'Élodie Le Goff", {"Élodie": "name", "Goff": "name"}),
        ("Write to k.oc88+shop@fastmail.co.uk.", {"k.oc88+shop@fastmail.co.uk": "email"}),
        ("Ring 07911 123456 or (415) 867-2291", {"07911 123456": "phone", "(415) 867-2291": "phone"}),
        ("Rappelez le 06.12.98.45.77", {"06.12.98.45.77": "phone"}),
        ("14 Mill Road, Leeds LS6 2QT", {"14 Mill Road": "street", "Leeds": "town", "LS6 2QT": "postcode"}),
        (
            "au 12 bis rue des Lilas, 69003 Lyon",
            {"12 bis rue des Lilas": "street", "69003": "postcode", "Lyon": "town"},
        ),
        ("Charged on 4242 4242 4242 4242", {"4242 4242 4242 4242": "card"}),
        ("ma carte se terminant par 0042", {"0042": "card"}),
        ("To GB29 NWBK 6016 1331 9268 19 please", {"GB29 NWBK 6016 1331 9268 19": "bank"}),
        ("Sort code 20-45-77, account 43871209", {"20-45-77": "bank", "43871209": "bank"}),
        ("Order 7781 and also 7790", {"7781": "order", "7790": "order"}),
        ("commande n° CMD-559021", {"CMD-559021": "order"}),
        ("It's 1042.", {"1042": "order"}),
        ("Reservation ID: **PUNERT**", {"PUNERT": "order"}),
        ("I was born on 3 May 1984", {"3 May 1984": "birth"}),
    ],
)
def test_each_kind_of_detail_is_found_and_replaced(text, details):
    assert {one.original: one.kind for one in find_replacements([text])} == details
    assert not [detail for detail in details if detail in replaced(text)[0]]


@pytest.mark.parametrize(
    "text",
    [
        "Can I return it within 30 days? It cost €1,299.00 on 2026-03-12.",
        "I'm Furious. Mark my words, I will never order 120 items here again.",
        "Can I pay with PayPal or Visa on Monday, before 10:30?",
        "Je suis très déçu, une pierre a cassé le phare le 12/03/2026, pour 15000 €.",
        "It is 5 minutes down the road.",
    ],
)
def test_prices_dates_and_ordinary_words_stay(text):
    assert replaced(text) == [text]


def test_a_detail_has_one_stand_in_however_it_is_written():
    first, second, third = replaced(
        "Je m'appelle Élodie Marchand, 06 44 91 27 30, commande 48213",
        "ELODIE marchand / 0644912730 / #48213",
        unicodedata.normalize("NFD", "Élodie\u00a0Marchand au +33 6 44 91 27 30"),
    )
    name, phone, order = re.fullmatch(r"Je m'appelle (.+), (06 39 98 \d\d \d\d), commande (\d{5})", first).groups()
    assert second == f"{name} / {phone} / #{order}"
    assert third.replace("\u00a0", " ") == f"{name} au +33 {phone[1:]}"


def test_cards_and_ibans_stay_valid_and_the_last_digits_follow_the_card():
    ending, card, bank = replaced("ending in 9903", "5425233430109903", "DE89370400440532013000")
    assert (luhn.is_valid(card), card[:6], ending[-4:]) == (True, "400000", card[-4:])
    assert iban.is_valid(bank, check_country=False)
    assert bank != "DE89370400440532013000"


def test_different_details_never_share_a_stand_in_nor_take_one_that_is_in_use():
    texts = [f"order {number}" for number in range(100, 1000)]
    assert len(set(replaced(*texts)) - set(texts)) == len(texts)


def test_a_customer_called_will_leaves_the_verb_alone():
    [text] = replaced("This is Will Baker, and I will wait.")
    assert "Will" not in text
    assert text.endswith("and I will wait.")


def test_speakers_and_email_addresses_give_names_away():
    texts = replaced("zbyszko wants it", "ask okonjo, at n.okonjo@mail.com", speakers=["Zbyszko", "Customer"])
    assert not re.search("zbyszko|okonjo", " ".join(texts))


def test_what_an_editor_adds_is_replaced_and_changes_no_other_stand_in():
    texts = ["I'm Priya, at Zorblax Ltd. 请联系王芳。"]
    before, after = find_replacements(texts), find_replacements(texts, also=["zorblax ltd", "王芳"])
    assert after[: len(before)] == before
    assert not re.search("Zorblax|王芳", Replacer(after)(texts[0]))


def test_a_test_and_what_it_expects_share_one_mapping():
    fields = {"must_say": "48213", "must_use": "orders", "tool_results": {"orders": {"id": 48213, "items": 2}}}
    tests = [Test.parse({"name": "Late", "first_message": "Where is order 48213?", **fields})]
    [test] = with_stand_ins(tests, Replacer(find_replacements(texts_of(tests))))
    [number] = test.must_say
    assert number != "48213"
    assert (test.first_message, test.must_use) == (f"Where is order {number}?", ("orders",))
    assert test.tool_results == {"orders": {"id": number, "items": 2}}


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Use jo.hale@fastmail.com or johale@fastmail.com", "fastmail"),
        ("Sort code 20-45-77. Yes, sort code 204577", "204577"),
        ("Order 481 213. I said order 481213", "481213"),
        ("It is....jo77@fastmail.com", "fastmail"),
        ("Send it to 14      Mill\t\t\t\tRoad", "Mill"),
        ("Card 4242     4242     4242     4242", "4242"),
        ("Phone 0612984577061298457", "06129845"),
        ("My name is Priyanka92", "Priyanka"),
        ("Order INV-7781. When does 7781 come?", "7781"),
    ],
)
def test_whatever_is_found_is_replaced_in_each_of_its_spellings(text, secret):
    assert secret not in replaced(text)[0]


def test_a_reference_and_its_bare_number_stay_the_same_one():
    bare, whole = replaced("559021", "commande n° CMD-559021")
    assert bare != "559021" and whole == f"commande n° CMD-{bare}"


def test_an_order_is_replaced_where_a_tool_result_is_keyed_by_it():
    fields = {"must_say": "late", "tool_results": {"orders": {"48213": "late"}}}
    tests = [Test.parse({"name": "Late", "first_message": "Where is order 48213?", **fields})]
    [test] = with_stand_ins(tests, Replacer(find_replacements(texts_of(tests))))
    assert test.tool_results == {"orders": {re.search(r"\d+", test.first_message)[0]: "late"}}


@pytest.mark.parametrize("reference", ["48213", "ORD-48213"])
def test_an_expected_number_follows_its_input_and_an_amount_stays(reference):
    output = {"order": {"type": "number"}, "amount": {"type": "number"}}
    settings = SuiteSettings.parse({"name": "extract", "output": output, "versions": {"v1": "Extract."}})
    case = Case(input=f"Refund 1500 € on order {reference}", expected={"order": "48213", "amount": "1500"})
    safe = settings.reworded(case, Replacer(find_replacements(settings.free_texts(case))))
    assert "48213" not in safe.input and safe.expected == {"order": safe.input[-5:], "amount": "1500"}
