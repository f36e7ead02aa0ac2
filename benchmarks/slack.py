"""A busy day for the Slack bot, with a crash in the middle. Run as root: python -m benchmarks.slack

The bot, its agent, SQLite, sudo and Slurm are real. Slack is the loopback mock at Slack's own
rate limits, and the model is scripted with a fixed delay. Exits with 1 if a target is missed.
After `--keep FOLDER`, `BATCHMATE_CONFIG=FOLDER/config.toml batchmate report` reports on the day.
"""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.support.accounts import shared_accounts
from tests.support.slack_bot import ANSWER, QUESTION, make_site, spawn
from tests.support.slack_mock import Slack
from tests.support.slack_people import MENTION, Person, buttons, eventually, shown
from tests.support.slurm import shared_lab

CHANNELS = [f"CHELP{number}" for number in range(8)]
SUBMITTERS = 10


def configure(folder, slack, accounts):
    links = "".join(f'U{number} = "{accounts.first}"\n' for number in range(SUBMITTERS))
    channels = "".join(f'[slack.channels.{name}]\nmode = "automatic"\n' for name in CHANNELS)
    site = make_site(folder)
    catalogue = site / "site.yaml"
    catalogue.write_text(catalogue.read_text().replace("interval: 1 s", "interval: 30 s"))
    (folder / "config.toml").write_text(
        f'site = "{site}"\n[store]\npath = "{folder}/batchmate.db"\n'
        "[search]\nmodels = false\n[slack]\nworkers = 4\n"
        f"{channels}[slack.accounts.lab]\n{links}{accounts.sudo_route()}"
    )
    slack.channels |= set(CHANNELS)
    folders = {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("DATA", "CACHE")}
    os.environ.update(slack.environment | folders, BATCHMATE_CONFIG=str(folder / "config.toml"))


def new_folder(name):
    folder = Path(name).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        sys.exit(f"{folder} is not empty. Name a new folder.")
    return folder


def start(slack, delay_s, log):
    bot = spawn(delay_s, stderr=log)
    eventually(lambda: slack.connected, 120)
    return bot


def ready_card(slack, person, folder):
    """A draft of this person's that one click will submit."""
    person.say(f"draft a job for 5 minutes that runs `echo {person.id}`")
    card = person.hears("Submit", 120)
    opened = len(slack.modals)
    person.click(card, "Submit")
    person.fill(eventually(lambda: slack.modals[opened:])[0], folder=str(folder))
    return dict(person.hears("Ready to submit", 120))


def send(person, rng):
    """Half are direct messages, each in a thread of its own, and the rest go to a channel."""
    kind = rng.random()
    if kind < 0.5:
        return person.say(QUESTION, thread=person.slack.next_ts())
    return person.say(f"{MENTION} {QUESTION}" if kind < 0.75 else QUESTION, rng.choice(CHANNELS))


def replies_to(slack, events):
    threads = {(event["channel"], event.get("thread_ts", event["ts"])): [] for event in events}
    for message in list(slack.messages):
        threads.get((message["channel"], message["thread_ts"]), []).append(message)
    return list(threads.values())


def count_answered(slack, events):
    return sum(any(ANSWER in m["text"] for m in found) for found in replies_to(slack, events))


def run(options, folder, slack, log):
    lab, accounts, rng = shared_lab("local"), shared_accounts(), random.Random(1)
    accounts.set_login_environment(SLURM_CONF=lab.conf)
    configure(folder, slack, accounts)
    people = [Person(slack, f"U{number}") for number in range(options.people)]
    senders = [people[number % len(people)] for number in range(options.messages)]
    rng.shuffle(senders)
    repeated = set(rng.sample(range(len(senders)), len(senders) // 5))
    bot, events = start(slack, options.delay, log), []
    try:
        home = accounts.home(accounts.first)
        cards = [(person, ready_card(slack, person, home)) for person in people[:SUBMITTERS]]
        began = time.monotonic()
        for number, person in enumerate(senders):
            if number == len(senders) // 2:
                click_all(cards, options.rate)
                eventually(lambda: lab.run("squeue", "-h", "-t", "all").stdout)
            events.append(send(person, rng))
            if number in repeated:
                person.event(events[-1])
            if number == len(senders) // 2:
                bot.kill()
                bot.wait()
                answered_at_kill = count_answered(slack, events)
                eventually(lambda: not slack.connected)
                bot = start(slack, options.delay, log)
                click_all(cards * 2, options.rate)
            time.sleep(1 / options.rate)
        deadline = time.monotonic() + options.patience
        while time.monotonic() < deadline and count_answered(slack, events) < len(events):
            time.sleep(1)
        elapsed_s = time.monotonic() - began
    finally:
        bot.terminate()
        bot.wait()
    jobs = lab.run("sacct", "-nPX", "-a", "-o", "jobid").stdout.split()
    return figures(slack, events) | {
        "answered_before_the_kill": answered_at_kill,
        "drafts_clicked": len(cards),
        "jobs": len(jobs),
        "drafts_shown_as_submitted": sum(is_submitted(owner) for owner, _ in cards),
        "elapsed_s": round(elapsed_s),
    }


def is_submitted(person):
    return any("Submitted job" in shown(m) and "Submit" not in buttons(m) for m in person.inbox())


def click_all(cards, rate):
    for owner, card in cards:
        owner.click(card, "Submit")
        time.sleep(1 / rate)


def figures(slack, events):
    found = replies_to(slack, events)
    acks_ms = sorted(e.ack_s * 1000 for e in slack.envelopes.values() if e.ack_s is not None)
    return {
        "questions": len(events),
        "answered_once": sum(len(each) == 1 and ANSWER in each[0]["text"] for each in found),
        "doubled": sum(len(each) > 1 for each in found),
        "envelopes": len(slack.envelopes),
        "acknowledged": len(acks_ms),
        "ack_median_ms": round(statistics.median(acks_ms), 1),
        "ack_p99_ms": round(statistics.quantiles(acks_ms, n=100)[98], 1),
        "ack_max_ms": round(acks_ms[-1], 1),
        "rate_limited_calls": sum(slack.limited.values()),
        "violations": len(slack.violations),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=200)
    parser.add_argument("--messages", type=int, default=1000)
    parser.add_argument("--rate", type=float, default=25, help="messages a second")
    parser.add_argument("--delay", type=float, default=0.1, help="seconds a model call")
    parser.add_argument("--patience", type=float, default=600, help="seconds to wait for answers")
    parser.add_argument("--log", default=os.devnull, help="a file for the bot's log")
    parser.add_argument("--keep", type=Path, help="a folder for the bot's database and config")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Slack() as slack, open(options.log, "w") as log:
        result = run(options, new_folder(options.keep or folder), slack, log)
    print(json.dumps(result, indent=2))
    met = (
        result["answered_once"] == result["questions"]
        # A kill between the claim and sbatch makes no job, and nothing is sent again unasked.
        and 0 < result["jobs"] == result["drafts_shown_as_submitted"] <= result["drafts_clicked"]
        and result["ack_p99_ms"] < 100
        and not result["violations"]
    )
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
