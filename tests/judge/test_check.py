from collections import defaultdict
from math import comb

import pytest

from core.judge.check import PASS_MARK, check_judge, obvious_chats
from core.records.journal import NoJournal
from tests.judge.judges import careful_judge


@pytest.fixture
async def judge(provider, open_services):
    return (await open_services(provider.connection())).models(NoJournal()).playing("judge")


def test_each_criterion_is_met_by_one_chat_and_broken_by_another():
    verdicts = defaultdict(list)
    for chat in obvious_chats():
        verdicts[chat.criterion].append(chat.met)
    assert [sorted(each) for each in verdicts.values()] == [[False, True]] * 10
    assert sum(criterion.startswith("L'agent") for criterion in verdicts) == 5


def test_a_coin_passes_less_than_once_in_a_thousand_tries():
    total = len(obvious_chats())
    assert sum(comb(total, right) for right in range(PASS_MARK, total + 1)) / 2**total < 0.001


async def test_a_careful_judge_passes(judge, provider):
    provider.on["Judgement"] = careful_judge
    marked = []
    score = await check_judge(judge, lambda: marked.append(1))
    assert (score.passed, score.right, len(marked)) == (True, 20, 20)


@pytest.mark.parametrize("met", [True, False])
async def test_one_answer_for_all_fails(judge, provider, met):
    provider.on["Judgement"] = lambda call: call.filled(met=met)
    score = await check_judge(judge)
    assert (score.passed, score.right, len(score.wrong)) == (False, 10, 10)


async def test_an_unusable_answer_is_not_a_right_one(judge, provider):
    provider.on["Judgement"] = lambda call: "Oui." if "L'agent" in call.text else careful_judge(call)
    score = await check_judge(judge)
    assert (score.passed, score.right, score.unanswered) == (False, 10, 10)
    assert "not JSON" in score.sentence
