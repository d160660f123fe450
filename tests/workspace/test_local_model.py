import pytest

from core.llm.local import Machine, ModelFile, Speed, server
from core.records.errors import Invalid
from core.records.run import RunRequest
from core.store import results as stored_results
from core.workspace import Actor, Workspace, background, judge_check, local_host, local_model, model_service, runs
from core.workspace.local_host import LocalChoice
from tests.fakes.hub import REPOSITORY, fake_hub
from tests.fakes.small_model import small_model
from tests.support import Shop, asks, until


def set_up(actor, name):
    local_model.set_up(actor, local_model.offer(actor, name).model)
    until(lambda: not background.progress(actor).step, 600)
    return background.progress(actor).failure


@pytest.fixture
def chosen_but_gone(workspace):
    model = ModelFile(file="/nowhere/gone.gguf", size=1)
    local_host.choose(workspace, LocalChoice(model=model, speed=Speed(reading=10, writing=1)))


def test_size_and_memory_are_shown_without_asking_anyone(owner, tmp_path):
    with fake_hub({}, tmp_path):
        offer = local_model.offer(owner)
    assert offer.download == "2.5 GB"
    assert float(offer.memory.split()[0]) > 5


def test_a_download_that_does_not_start_changes_nothing(owner, connected, tmp_path):
    with fake_hub({"broken.gguf": b"Not a model"}, tmp_path):
        assert "could not be started" in set_up(owner, REPOSITORY)
    assert model_service.in_use(owner).source == "environment"


def test_chats_never_go_to_a_service_in_the_local_models_place(chosen_but_gone, connected, shop):
    with pytest.raises(Invalid, match="no longer on this computer"):
        shop(tests=[asks("Greets", must_say="glad")]).start()
    assert not connected.calls


def test_a_runs_expected_time_needs_no_server_and_grows_with_the_run(chosen_but_gone, owner, shop):
    agent = shop(tests=[asks("Greets", must_say="glad")])
    once, tenfold = (
        local_model.expected_time(owner, runs.estimate_for(owner, agent.id, RunRequest(repeat=repeat)))
        for repeat in (1, 10)
    )
    assert once.endswith("about 1 minute.")
    assert tenfold.endswith("about 15 minutes.")


@pytest.mark.download
def test_a_tiny_model_plays_after_a_restart_and_is_refused_as_a_judge(home, pytestconfig, monkeypatch):
    # It rambles, and each answer that is cut off counts against it just the same.
    monkeypatch.setattr(server, "LONGEST_ANSWER", 120)
    # Other tests run meanwhile, and threads that must wait for each other then crawl.
    monkeypatch.setattr(Machine, "here", lambda: Machine(processors=1, memory=4 * 10**9))
    file = small_model(pytestconfig.cache.mkdir("models"))
    with Workspace.open(home) as workspace:
        admin = Actor.local(workspace)
        assert set_up(admin, str(file)) == ""
        score = judge_check.score_now(admin).score
        assert not score.passed, score.sentence
        first_server = local_host.host(workspace).serving(local_host.chosen(workspace).model)
    assert not first_server.running

    with Workspace.open(home) as workspace:
        question = "What is the capital of France?"
        tests = [asks("Rule", question, must_say="Paris"), asks("Judged", question, success_criteria="Says Paris")]
        shop = Shop.create(Actor.local(workspace), tests, instructions="Answer in one short sentence.", temperature=0)
        run = shop.run().run
        results = {result.test_name: result for result in stored_results.of_run(workspace.db, run.id)}
    assert (results["Rule"].verdict, results["Judged"].verdict) == ("pass", "error")
    assert "failed the judge check" in results["Judged"].reason
