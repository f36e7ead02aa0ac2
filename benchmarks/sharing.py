"""A turn on a shared server: alone, beside another user's 200 requests, and beside a busy process.

python -m benchmarks.sharing [--turns N]
"""

import argparse
import itertools
import os
import random
import secrets
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from assistant.agent.assistant import Assistant
from assistant.agent.reply import Message
from assistant.cluster.actor import Actor
from assistant.errors import BatchmateError
from assistant.model.addresses import Address, read_all
from assistant.model.backend import open_backend
from assistant.model.connection import Connection
from assistant.store.store import Store

MESSAGES = (
    "How long does a workspace on walrus last?",
    "2 GPUs for {n} hours on alpha, project p_bench, run python fit_{n}.py",
    "Where should I run a model that needs 6{n} GB on one GPU?",
)
FLOOD = 200
_serial = itertools.count(1)


@contextmanager
def published(folder: Path) -> Iterator[Address]:
    command = [sys.executable, "-m", "assistant", "serve", "--port", "0", "--publish", folder]
    with subprocess.Popen(command) as server:
        try:
            while not (found := read_all(folder, Address, None)[0]) and server.poll() is None:
                time.sleep(1)
            yield next(iter(found.values()))
        finally:
            server.kill()


@contextmanager
def flood(address: Address) -> Iterator[None]:
    """Long prompts with long answers, as another user. One that is refused comes again."""
    key, over = os.environ["BATCHMATE_API_KEY"], threading.Event()
    other = Connection(address.url, key, 3600, certificate=address.certificate, retries=0)

    def stop_when_over(text: str) -> None:
        if over.is_set():
            raise BatchmateError("Over.")

    def send() -> None:
        text = f"{secrets.token_hex(4)}. Write a long story about this: " + "a slow job, " * 100
        body = {"model": address.model, "messages": [{"role": "user", "content": text}]}
        while not over.is_set():
            with suppress(BatchmateError):
                other.chat(body | {"max_tokens": 200}, stop_when_over)
                return
            over.wait(random.uniform(2, 60))

    for _ in range(FLOOD):
        threading.Thread(target=send, daemon=True).start()
    time.sleep(10)
    yield
    over.set()


@contextmanager
def busy_process() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def turns(assistant: Assistant, count: int) -> list[float]:
    """Each is by a first word unlike the last, so that none is answered from the cache."""
    seconds = []
    for text in itertools.islice(itertools.cycle(MESSAGES), count):
        number = next(_serial)
        text = f"{number}) {text.format(n=2 + number % 7)}"
        message = Message(thread=str(number), site="zih", text=text, actor=Actor(owner="benchmark"))
        start = time.monotonic()
        if error := assistant.reply(message).error:
            sys.exit(error)
        seconds.append(time.monotonic() - start)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=6)
    count = parser.parse_args().turns
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "servers")
        os.environ["BATCHMATE_MODEL_SERVERS"] = str(folder)
        os.environ["BATCHMATE_API_KEY"] = secrets.token_hex(16)
        with published(folder) as address, Store.open(Path(scratch, "db")) as store:
            assistant = Assistant(store, open_backend)
            turns(assistant, len(MESSAGES))
            alone = turns(assistant, count)
            print(f"Alone: a median of {statistics.median(alone):.1f} s", flush=True)
            for name, load in ("A busy process", busy_process()), ("The flood", flood(address)):
                with load:
                    ratios = [
                        s / own for s, own in zip(turns(assistant, count), alone, strict=True)
                    ]
                median = statistics.median(ratios)
                print(f"{name}: {median:.1f} times as long, at most {max(ratios):.1f}", flush=True)


if __name__ == "__main__":
    main()
