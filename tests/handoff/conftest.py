import json

import pytest

from core.files import Upload, read_chats
from core.workspace import real_chats
from tests.pages.conftest import screen  # noqa: F401


@pytest.fixture
def bot(shop):
    return shop(articles={"Returns": "Return within 30 days."}, kind="faq", handoff={"dissatisfaction": True})


@pytest.fixture
def upload(owner, bot):
    """`upload({"said": ["Hi", "Bye"], ...})` uploads chats in which the bot answers each message."""

    def add(*chats):
        lines = [
            {
                **{key: value for key, value in chat.items() if key != "said"},
                "messages": [
                    message
                    for text in chat["said"]
                    for message in ({"role": "user", "content": text}, {"role": "assistant", "content": "Hm."})
                ],
            }
            for chat in chats
        ]
        file = Upload("chats.jsonl", "\n".join(map(json.dumps, lines)).encode())
        return real_chats.add(owner, bot.id, read_chats(file), "upload")

    return add
