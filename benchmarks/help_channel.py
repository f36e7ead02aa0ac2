"""Varied questions to the Slack bot, with the real model: python -m benchmarks.help_channel FOLDER

Slack is the loopback mock, and the questions are one site's from `cases/`. Every fifth is a direct
message. An answer is rated down if it misses its case's patterns, and every third other one up.
Afterwards `BATCHMATE_CONFIG=FOLDER/config.toml batchmate report` reports on them.
"""

import argparse
import json
import os
import random
import re
import time
from pathlib import Path

from assistant.model.backend import open_backend
from benchmarks.slack import new_folder
from benchmarks.staff import Desk
from tests.support.slack_mock import Slack
from tests.support.slack_people import MENTION, Person, buttons, shown

CASES = Path(__file__).with_name("cases")
FILES = ("desk-1", "desk-2", "near-misses", "batch-1")


def cases_of(site):
    lines = [line for name in FILES for line in (CASES / f"{name}.jsonl").read_text().splitlines()]
    cases = [c for c in map(json.loads, lines) if c["site"] == site and len(c["turns"]) == 1]
    random.Random(1).shuffle(cases)
    return cases


def ask(desk, person, case, number):
    text = case["turns"][0]
    if number % 5 == 4:
        card = desk.ask(person, text, None, desk.slack.next_ts())
    else:
        card = desk.ask(person, f"{MENTION} {text}", "CHELP")
    patterns = case["expect"].get("all", ())
    found = all(re.search(pattern, shown(card), re.I | re.M) for pattern in patterns)
    is_right = found and not case["expect"].get("abstain")
    if "Helpful" in buttons(card) and (not is_right or number % 3 == 0):
        person.click(card, "Helpful" if is_right else "Not helpful")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="for the bot's database and config")
    parser.add_argument("--site", default="zih")
    parser.add_argument("--minutes", type=float, default=15, help="ask no more after this long")
    options = parser.parse_args()
    began, folder, cases = time.monotonic(), new_folder(options.folder), cases_of(options.site)
    config, store = folder / "config.toml", f'[store]\npath = "{folder}/batchmate.db"\n'
    backend = open_backend()
    backend.has_adapter("desk")  # reaches the resident model before the folders change
    with Slack(rate_factor=10, patient=True) as slack:
        os.environ.update(
            slack.environment, XDG_DATA_HOME=str(folder), BATCHMATE_CONFIG=str(config)
        )
        desk = Desk(
            slack, options.site, lambda text: config.write_text(text.replace("false", "true"))
        )
        desk.start(tables=store, backend=lambda: backend)
        try:
            for number, case in enumerate(cases):
                ask(desk, Person(slack, f"U{number % 30}"), case, number)
                elapsed_s = time.monotonic() - began
                print(f"{number + 1} of {len(cases)} after {elapsed_s:.0f} s", flush=True)
                if elapsed_s > options.minutes * 60:
                    break
            desk.settle()
        finally:
            desk.stop()


if __name__ == "__main__":
    main()
