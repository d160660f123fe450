import asyncio

import pytest

from core.records.article import Article
from core.records.errors import Conflict, Forbidden
from core.workspace import agents, follow_ups, jobs, knowledge, runs
from tests.support import asks

ARTICLES = {"Returns": "Return a bicycle within **30 days**.", "Délais": "Returns aside, parcels take a week."}


def preview(agent, **bodies):
    uploaded = [Article(title=title, body=body) for title, body in bodies.items()]
    return knowledge.preview_upload(agent.actor, agent.id, uploaded)


@pytest.mark.parametrize(("remove", "titles"), [(False, ["Returns", "Délais", "Gifts"]), (True, ["Returns", "Gifts"])])
def test_an_upload_makes_one_version_and_deletes_only_when_asked(owner, shop, remove, titles):
    agent = shop(articles=ARTICLES)
    changes = preview(agent, Returns="Return a bicycle within 30 days.", Gifts="We wrap them.")
    knowledge.apply_upload(owner, agent.id, changes, remove_missing=remove)
    articles = agents.spec(owner, agent.id).articles
    assert ([article.title for article in articles], agent.agent.version) == (titles, 2)
    assert articles[0].body == ARTICLES["Returns"]


@pytest.mark.parametrize("title", ["Returns", "Délais", "Gifts"])
def test_an_upload_never_undoes_an_edit_made_after_its_preview(owner, shop, title):
    agent = shop(articles=ARTICLES)
    changes = preview(agent, Returns="14 days.", Gifts="We wrap them.")
    agent.write(title, "Edited meanwhile.")
    with pytest.raises(Conflict, match=title):
        knowledge.apply_upload(owner, agent.id, changes, remove_missing=True)
    assert agent.agent.version == 2


def test_a_webhooks_article_is_matched_like_an_upload(owner, shop):
    agent = shop(articles=ARTICLES)
    same = Article(id="7", title="Returns", body="<p>Return a bicycle within 30 days.</p>")
    assert knowledge.receive(owner, agent.id, [same], "", remove_missing=False) == []
    knowledge.receive(owner, agent.id, [same.but(body="<p>14 days.</p>")], "", remove_missing=True)
    assert agents.spec(owner, agent.id).articles == (Article(title="Returns", body="14 days."),)


def test_searching_the_list_puts_titles_first_and_ignores_accents(owner, shop):
    coverage = knowledge.coverage(owner, shop(articles=ARTICLES).id)
    assert [found.article.title for found in coverage.matching("RETURNS")] == ["Returns", "Délais"]
    assert [found.article.title for found in coverage.matching("delais week")] == ["Délais"]


def test_coverage_keeps_a_runs_results_while_it_is_confirmed(owner, shop, connected):
    async def hangs(call):
        await asyncio.sleep(60)

    connected.on["agent"] = "30 days"
    agent = shop([asks("Returns", "bicycle", must_say="30 days")], ARTICLES, kind="llm")
    agent.run()
    agent.add_tests(asks("Parcels", "parcels", must_say="a week"))
    connected.on["agent"], connected.delay = "No.", 0.3
    run = agent.start()
    assert ["Returns"] in runs.coverage(owner, agent.id).values()
    agent.finish(run)
    connected.on["agent"] = hangs
    follow_ups.confirm_flips(owner, run.id)
    assert sorted(runs.coverage(owner, agent.id).values()) == [["Parcels"], ["Returns"]]
    jobs.cancel(owner, run.id)


def test_a_question_finds_what_the_agent_would_be_given(as_role, shop):
    agent = shop(articles=ARTICLES)
    assert knowledge.found_by(as_role("viewer"), agent.id, "my bicycle")[0].title == "Returns"
    assert knowledge.found_by(as_role("viewer"), agent.id, "zebra") == []


def test_a_viewer_cannot_spend_money_on_a_search(as_role, shop, connected):
    agent = shop(articles=ARTICLES, search="hybrid", embedding_model="embedder")
    with pytest.raises(Forbidden):
        knowledge.found_by(as_role("viewer"), agent.id, "my bicycle")
