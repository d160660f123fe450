import subprocess
import sys


def in_a_new_python(code):
    program = f"import sys; from core.llm.sdk import openai; {code}"
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()


def test_making_a_client_loads_none_of_the_types_that_are_never_used():
    code = "openai.AsyncOpenAI(api_key='k'); print(*sys.modules)"
    assert {"openai.types.batch", "openai.types.responses.response"}.isdisjoint(in_a_new_python(code))


def test_they_are_all_there_when_asked_for():
    code = "print(openai.types.responses.Response.__name__); from openai.types import Batch; print(Batch.__name__)"
    assert in_a_new_python(code) == ["Response", "Batch"]
