import pytest

from core.records.errors import Forbidden, Invalid
from core.records.models import ModelNames
from core.workspace import background, judge_check, local_model, model_service, models, people
from core.workspace.model_service import ServiceForm
from tests.fakes.provider import KEY, MODEL, failure
from tests.fakes.server import LoopbackServer
from tests.judge.judges import careful_judge
from tests.support import asks, until


def connect(actor, url, key=KEY, **more):
    model_service.connect(actor, ServiceForm.parse({"url": url, "key": key, **more}))


def check_the_judge(actor):
    judge_check.start(actor)
    until(lambda: not background.progress(actor).step)
    return judge_check.score_now(actor)


def test_a_pasted_key_and_picked_models_serve_the_next_run(owner, provider, shop):
    connect(owner, f" {provider.url}/chat/completions/ ", f'"{KEY}"\n')
    assert model_service.in_use(owner).offered == (MODEL, "other-model")
    model_service.choose_models(owner, ModelNames(default=MODEL, judge="other-model"))
    shop(tests=[asks("Greets", success_criteria="Is polite")]).run()
    assert [provider.of(kind)[0].body["model"] for kind in ("agent", "Judgement")] == [MODEL, "other-model"]
    assert KEY not in model_service.in_use(owner).model_dump_json() + str(people.activity(owner))


def test_a_wrong_key_is_refused_and_the_working_one_stays(owner, provider):
    connect(owner, provider.url)
    with pytest.raises(Invalid, match=r"refused the key\.$"):
        connect(owner, provider.url, "sk-wrong-key")
    connect(owner, provider.url, "")
    assert models.connection(owner.workspace).endpoint.key == KEY


def test_no_known_key_is_sent_to_a_new_address(owner, connected):
    seen = []

    async def handle(request):
        seen.append(request.headers.get("Authorization"))
        return failure(401)(None)

    connect(owner, connected.url)
    with LoopbackServer(handle) as other, pytest.raises(Invalid):
        connect(owner, other.address, "")
    assert seen == ["Bearer none"]


@pytest.mark.parametrize(("field", "value"), [("url", "api.example"), ("url", ""), ("key", "two words")])
def test_a_mistyped_field_is_named(field, value):
    with pytest.raises(Invalid) as refused:
        ServiceForm.parse({"url": "https://api.example/v1", field: value})
    assert list(refused.value.fields) == [field]


def test_a_named_model_needs_no_list(owner, provider):
    connect(owner, provider.url, model="unlisted")
    assert model_service.try_connection(owner) == ["unlisted"]


def test_a_model_that_does_not_answer_is_not_saved(owner, connected):
    connected.on["ConnectionCheck"] = failure(404)
    with pytest.raises(Invalid, match='The model "misspelt" was not found'):
        model_service.choose_models(owner, ModelNames(default="misspelt"))
    assert model_service.in_use(owner).names.default == MODEL


def test_models_can_be_picked_for_the_environments_endpoint_and_dropped_again(owner, connected):
    model_service.choose_models(owner, ModelNames(default="other-model"))
    now = model_service.in_use(owner)
    assert (now.source, now.names.default, now.has_saved_key) == ("environment", "other-model", False)
    model_service.forget(owner)
    assert models.connection(owner.workspace) == connected.connection()


def test_a_judges_score_is_kept_for_that_judge_alone(owner, connected, shop):
    connected.on["Judgement"] = careful_judge
    assert check_the_judge(owner).score.passed
    assert judge_check.score_for(owner, shop(tests=[asks("Greets", must_say="glad")]).run().run).right == 20
    model_service.choose_models(owner, ModelNames(default=MODEL, judge="other-model"))
    assert judge_check.score_now(owner) is None


def test_an_outage_does_not_replace_a_judges_score(owner, connected):
    connected.on["Judgement"] = careful_judge
    check_the_judge(owner)
    connected.on["Judgement"] = failure(500)
    assert check_the_judge(owner).score.passed
    assert "could not be checked" in background.progress(owner).failure


def test_a_cancelled_check_leaves_no_score(owner, connected):
    connected.delay = 600
    judge_check.start(owner)
    until(lambda: connected.calls)
    background.cancel(owner)
    until(lambda: not background.progress(owner).step)
    assert (judge_check.score_now(owner), background.progress(owner).failure) == (None, "")


@pytest.mark.parametrize(
    "operation", [model_service.in_use, model_service.forget, judge_check.start, local_model.offer, background.cancel]
)
def test_only_admins_choose_models(as_role, operation):
    with pytest.raises(Forbidden):
        operation(as_role("editor"))
