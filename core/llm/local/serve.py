"""The model's own process, so that running out of memory does not take the dashboard with it.

It reads its settings as one line of JSON, prints its address, and serves until its input closes. That also
happens when Rehearsal is killed, so it is never left behind.
"""

import json
import os
import sys

import xllamacpp


def main() -> None:
    given = json.loads(sys.stdin.readline())
    params = xllamacpp.CommonParams()
    params.model.path = given["path"]
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [given["key"]]
    params.ui = params.endpoint_slots = False
    params.n_parallel = given["at_once"]
    params.n_ctx = given["context"] * given["at_once"]
    params.n_predict = given["longest_answer"]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = given["threads"]
    # The roles take turns, and each would otherwise read its chat again from the start.
    params.cache_ram_mib = given["prompt_cache"] // 2**20
    # Thinking aloud would take minutes for each reply.
    params.enable_reasoning = 0
    params.default_template_kwargs = {"enable_thinking": "false"}
    # Steadier verdicts than the usual 0.8, without the repetition that small models show at 0.
    params.sampling.temp = 0.4
    params.verbosity = 1
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    sys.stdin.read()
    # An orderly exit would wait for answers that nobody will read.
    os._exit(0)


if __name__ == "__main__":
    main()
