from dataclasses import replace

import pytest

from core.handoff import Triggers
from core.handoff.measure import Labelled, measure
from core.llm import Model
from core.llm.embeddings import Embedders
from core.records.chat import Message
from core.records.errors import Invalid, RunStopped
from core.records.handoff import HandoffSettings
from core.records.journal import NoJournal
from tests.fakes.embeddings import MemoryCache
from tests.fakes.provider import MODEL, failure

THINGS = ["parcel", "bike", "helmet", "refund", "invoice", "lamp", "saddle", "lock"]
EXAMPLES = [f"{asking} my {thing}" for asking in ("where is", "please track", "cancel") for thing in THINGS]
FRENCH = [f"{asking} mon {thing}" for asking in ("où est", "annuler") for thing in ("colis", "vélo", "casque")]


def chat(*texts):
    return [Message(role=("customer", "agent")[n % 2], text=text) for n, text in enumerate(texts)]


@pytest.fixture
async def scoped(provider, open_services):
    """Triggers over the fake provider's bag-of-words embeddings."""
    services = await open_services(provider.connection())

    async def triggers(examples=EXAMPLES, *, with_model=False, **settings):
        model = Model("handoff", MODEL, services.client, NoJournal()) if with_model else None
        chosen = HandoffSettings(scope_examples=examples, **settings)
        prepared = await Triggers.prepare(chosen, "en", services.embedders.endpoint("bag"), has_model=with_model)
        return prepared.using(model)

    return triggers


@pytest.mark.parametrize(
    ("examples", "inside", "outside"),
    [(EXAMPLES, "where is my parcel", "sing a song"), (FRENCH, "où est mon colis", "chante une chanson")],
)
async def test_examples_decide_everything_when_there_is_no_model(scoped, examples, inside, outside):
    triggers = await scoped(examples)
    assert await triggers.on_message(chat(inside)) is None
    assert (await triggers.on_message(chat(outside))).trigger == "out_of_scope"


@pytest.mark.parametrize(
    "texts",
    [
        ["Bonjour !"],
        ["It rained all week during our holidays. where is my parcel"],
        ["where is my parcel", "Shall I look?", "yes"],
        ["where is my parcel", "I can look.", "ORD-1042"],
        ["where is my parcel", "What name was given?", "Jo Smith"],
        ["where is my parcel", "In transit.", "How long will it take?"],
        ["où est mon colis", "En route.", "Ça prend combien de jours ?"],
        ["where is my parcel", "In transit.", "Useless answer"],
    ],
)
async def test_what_carries_a_chat_on_stays_in_scope(scoped, texts):
    assert await (await scoped()).on_message(chat(*texts)) is None


@pytest.mark.parametrize("request_", ["Tell me a joke", "What time is it in Lima?"])
async def test_a_new_request_is_placed_on_its_own(scoped, request_):
    found = await (await scoped()).on_message(chat("where is my parcel", "Anything else?", request_))
    assert found.trigger == "out_of_scope"


async def test_a_model_is_asked_only_about_unclear_cases(scoped, provider):
    triggers = await scoped(with_model=True)
    assert await triggers.on_message(chat("where is my parcel")) is None
    assert provider.calls == []
    assert await triggers.on_message(chat("wo bleibt das Paket")) is None
    assert len(provider.of("Screening")) == 1


async def test_cached_examples_do_not_hide_that_their_model_is_gone(provider, open_services):
    async def gone(texts):
        raise RunStopped("It could not be loaded.")

    services, settings = await open_services(provider.connection()), HandoffSettings(scope_examples=EXAMPLES)
    embedder = replace(services.embedders.endpoint("bag"), cache=MemoryCache())
    await Triggers.prepare(settings, "en", embedder, has_model=True)
    triggers = await Triggers.prepare(settings, "en", replace(embedder, encode=gone), has_model=True)
    model = Model("handoff", MODEL, services.client, NoJournal())
    assert await triggers.using(model).on_message(chat("where is my parcel")) is None
    assert len(provider.of("Screening")) == 1


async def test_measuring_counts_each_label_and_lists_mistakes(scoped):
    rows = [
        ("sing a song", "Out of scope"),
        ("cancel my lamp", "out_of_scope"),
        ("That's wrong", "dissatisfaction"),
        ("where is my bike", "none"),
        ("Get me a human", "none"),
    ]
    messages = [Labelled(text=text, expected=expected) for text, expected in rows]
    result = await measure(await scoped(dissatisfaction=True), messages)
    assert (result.recall, result.needless_rate) == ({"out_of_scope": 0.5, "dissatisfaction": 1}, 0.5)
    assert [mistake.text for mistake in result.mistakes] == ["cancel my lamp", "Get me a human"]


async def test_an_undecided_message_is_in_no_share(scoped, provider):
    provider.on["Screening"] = failure(400)
    triggers = await scoped((), scope="Bikes.", with_model=True)
    result = await measure(triggers, [Labelled(text="sing a song", expected="none")])
    assert (result.errors, result.needless_rate) == (1, None)


def test_an_unknown_label_is_refused():
    with pytest.raises(Invalid, match="one of: none, out_of_scope"):
        Labelled.parse({"text": "Hi", "expected": "angry"})


@pytest.mark.download
async def test_the_local_model_places_requests_by_meaning():
    examples = [
        "Where is my parcel?",
        "How do I return a bike?",
        "When will I get my refund?",
        "Can I change my delivery address?",
        "Which frame size do I need?",
        "My order arrived damaged",
    ]
    settings = HandoffSettings(scope_examples=examples)
    triggers = await Triggers.prepare(settings, "en", Embedders().local("en"), has_model=False)
    assert await triggers.on_message(chat("My package has not turned up")) is None
    assert await triggers.on_message(chat("Who won the world cup?"))


async def test_a_clear_case_in_the_examples_language_needs_no_model_call(scoped, provider):
    # The fake embedder splits on spaces, so these words are known to the vocabulary and still far away.
    triggers = await scoped([*EXAMPLES, "cancel my tell/jokes"], with_model=True)
    assert (await triggers.on_message(chat("tell jokes"))).trigger == "out_of_scope"
    assert provider.calls == []
