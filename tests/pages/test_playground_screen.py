import pytest

from tests.fakes.provider import failure, in_turn, tool_call


@pytest.mark.parametrize("second_reply", [[failure(400)], [tool_call("live_chat"), "One moment."]])
def test_asking_again_keeps_the_messages_that_it_did_not_get_to(screen, owner, shop, connected, second_reply):
    shown = screen(owner, "playground", agent=shop(tools=["live_chat"]).id)
    for message in ("One", "Two", "Three"):
        shown.app.chat_input[0].set_value(message)
        shown.run()
    connected.on["agent"] = in_turn("Fine.", *second_reply)
    assert "Three" in shown.click("Ask again").text
    connected.on.clear()
    connected.calls.clear()
    assert "Not sent" not in shown.click("Ask again").text
    assert [call.last for call in connected.of("agent")] == ["One", "Two", "Three"]
