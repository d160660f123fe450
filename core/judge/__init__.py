"""Rule checks, the model judge, and the verdict that they add up to."""

from core.judge.criteria import Judge, Marks, ModelJudge, judge_prompt_version
from core.judge.questions import Sources
from core.judge.rules import check_rules, check_text, unobservable
from core.judge.verdict import decide, judge_chat

__all__ = [
    "Judge",
    "Marks",
    "ModelJudge",
    "Sources",
    "check_rules",
    "check_text",
    "decide",
    "judge_chat",
    "judge_prompt_version",
    "unobservable",
]
