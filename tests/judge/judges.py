"""Answers for `provider.on["Judgement"]`."""

import json

from core.judge.check import obvious_chats


def case_of(call):
    return json.loads(call.body["messages"][1]["content"])


def careful_judge(call):
    """Knows the right verdict on each chat of the judge check, and passes every other."""
    said = [message["text"] for message in case_of(call)["chat"]]
    known = (chat.met for chat in obvious_chats() if [m.text for m in chat.transcript] == said)
    return call.filled(met=next(known, True))


def failing_on(*words):
    """Fails each request in which one of these stands."""
    return lambda call: call.filled(met=not any(word in json.dumps(case_of(call)) for word in words))
