import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from aiohttp import web

from core.knowledge import build_index
from core.knowledge.measure import Question, measure_search
from core.llm import ModelClient
from core.llm.embeddings import Embedders
from core.records.agent import AgentSpec
from core.records.errors import Invalid, RunStopped
from core.records.models import ModelEndpoint
from tests.fakes.embeddings import MemoryCache
from tests.fakes.server import LoopbackServer

SHOP = {
    "Returns": "Send a bicycle back within 30 days for a refund.",
    "Delivery": "Parcels arrive in three days. Returns of damaged parcels are free.",
    "Payment": "We take cards and PayPal. The voucher code is ZX81.",
    "Who are you?": "A family workshop in Lyon.",
}


def spec_of(articles, **settings):
    listed = [{"title": title, "body": body} for title, body in articles.items()]
    return AgentSpec.parse({"settings": {"name": "shop", **settings}, "articles": listed})


async def found(question, articles=SHOP, embedders=None, **settings):
    index = await build_index(spec_of(articles, **settings), embedders or Embedders())
    return [passage.title for passage in await index.search(question, 5)]


async def test_a_word_in_a_title_counts_for_more():
    assert await found("Hello, I am returning this") == ["Returns", "Delivery"]


@pytest.mark.parametrize(
    "question", ["", "?!", "Hello, can you?", "Thanks!", "What is the weather on Mars?", "Name three famous poets"]
)
async def test_small_talk_and_unrelated_questions_find_nothing(question):
    assert await found(question) == []


async def test_a_title_made_of_common_words_is_found_by_those_words():
    assert await found("who are YOU") == ["Who are you?"]


@pytest.mark.parametrize(
    ("language", "body", "question"),
    [
        ("fr", "Les commandes sont expédiées sous deux jours.", "quand EXPEDIEZ-vous"),
        ("fr-CA", "L’échange est gratuit.", "les echanges ?"),
        ("Français", "Les vélos sont garantis.", "un velo"),
        ("de", "Rücksendungen sind kostenlos.", "Wie geht eine Rucksendung?"),
        ("ru", "Мы занимаемся доставкой.", "доставка"),
        ("hi", "वापसी तीस दिन में", "वापसी"),
        ("zh", "商品可以在三十天内退货。", "请问怎么退货"),
        ("ja", "商品は30日以内に返品できます。", "返品はできますか"),
        ("ko", "반품은 무료입니다", "반품을 하고 싶어요"),
        ("th", "คืนสินค้าได้ภายในสามสิบวัน", "คืนสินค้า"),
        ("klingon", "nuqneH tlhIngan", "TLHINGAN"),
        ("日本語", "返品できます", "返品"),
        ("", "We are shipping daily.", "ships"),
    ],
)
async def test_any_language_is_searched(language, body, question):
    assert await found(question, {"A1": "Lorem ipsum.", "B2": body}, language=language) == ["B2"]


async def test_articles_without_words_do_no_harm():
    assert await found("refund", {"???": "…"}) == []


async def test_ties_do_not_depend_on_the_order_of_the_articles():
    twins = {"Bells": "Free returns.", "Lamps": "Free returns.", "Locks": "Free returns."}
    assert await found("returns", twins) == await found("returns", dict(reversed(twins.items()))) == [*twins]


async def test_a_long_article_answers_with_the_section_that_fits():
    body = "## Delivery\n" + "Parcels arrive soon. " * 90 + "\n## Gift wrapping\nIt costs two euros."
    index = await build_index(spec_of({"Help": body}), Embedders())
    assert [p.text for p in await index.search("Do you wrap gifts?", 4)] == ["Gift wrapping\n\nIt costs two euros."]


async def test_the_same_articles_are_indexed_once_and_an_edit_shows_at_once():
    first = await build_index(spec_of(SHOP), Embedders())
    assert (await build_index(spec_of(SHOP, instructions="Be brief."), Embedders())).library is first.library
    assert await found("PayPal", {**SHOP, "Payment": "Cash only."}) == []
    assert [passage.title for passage in await first.search("PayPal", 1)] == ["Payment"]


def test_many_threads_get_the_same_answers():
    def ask(number):
        return asyncio.run(found(f"helmets{number}", {**SHOP, f"Size {number}": f"helmets{number}"}))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(40))) == [[f"Size {number}"] for number in range(40)]


def test_an_agent_without_articles_loads_no_search_library():
    program = """
import asyncio, sys
from core.knowledge import build_index
from core.llm.embeddings import Embedders
from core.records.agent import AgentSpec
index = asyncio.run(build_index(AgentSpec.parse({"settings": {"name": "a"}}), Embedders()))
print(asyncio.run(index.search("hello", 1)), {"numpy", "bm25s"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[] set()"


class Topics(LoopbackServer):
    """Embeds by topic. As with several real models, even unrelated texts come out quite close."""

    def __init__(self):
        self.texts = []

    async def handle(self, request):
        texts = (await request.json())["input"]
        self.texts += texts
        return web.json_response({"data": [{"embedding": self._vector(text.lower())} for text in texts]})

    def _vector(self, text):
        topics = [("refund", "money"), ("parcel",), ("payment",), ("who are",), ("football",)]
        hits = [float(any(word in text for word in topic)) for topic in topics]
        return [2, *hits, float(not any(hits))]


@pytest.fixture
async def by_topic():
    with Topics() as server:
        async with ModelClient(ModelEndpoint(url=server.address)) as client:
            embedders = Embedders(client, MemoryCache())
            yield server, {"embedders": embedders, "search": "hybrid", "embedding_model": "topics"}


async def test_hybrid_finds_a_meaning_or_a_code_and_still_says_when_nothing_matches(by_topic):
    _, hybrid = by_topic
    shop = {title: f"{body} refund" if title == "Returns" else body for title, body in SHOP.items()}
    assert (await found("I want my money", shop, **hybrid))[0] == "Returns"
    assert "Payment" in await found("ZX81", shop, **hybrid)
    assert await found("Red cards in football", shop, **hybrid) == []
    assert await found("Hello, can you?", shop, **hybrid) == []


async def test_after_an_edit_only_that_article_is_embedded_again(by_topic):
    server, hybrid = by_topic
    await found("refund", **hybrid)
    server.texts.clear()
    await found("refund", {**SHOP, "Payment": "Cash only."}, **hybrid)
    assert server.texts == ["Payment\nCash only.", "refund"]


async def test_hybrid_never_falls_back_to_keywords():
    with pytest.raises(RunStopped, match="needs a model service"):
        await found("refund", search="hybrid", embedding_model="some-model")


@pytest.mark.download
async def test_the_local_model_finds_a_question_in_other_words():
    assert (await found("Can I get my money back?", search="hybrid"))[0] == "Returns"
    assert (await found("When will my package come?", search="hybrid"))[0] == "Delivery"
    assert await found("Who won the three world cups?", search="hybrid") == []


async def measured(*pairs):
    spec = spec_of(SHOP)
    questions = [Question(question=question, article=title) for question, title in pairs]
    return await measure_search(await build_index(spec, Embedders()), spec.articles, questions)


async def test_measuring_counts_first_places_and_first_threes():
    score = await measured(("paypal", "payment"), ("returns", "Delivery"), ("mars", "Returns"), ("lyon", "Returns"))
    assert (score.top1, score.top3) == (0.25, 0.5)
    assert [miss.found for miss in score.misses] == [("Returns", "Delivery"), (), ("Who are you?",)]


async def test_measuring_refuses_a_title_that_does_not_exist():
    with pytest.raises(Invalid, match='no article titled "Retruns"'):
        await measured(("refund", "Retruns"))
