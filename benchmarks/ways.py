"""Running cases one way: through batchmate or the baseline, keeping each result as it comes."""

import functools
import multiprocessing
import os
import re
import tempfile
from pathlib import Path
from typing import get_args

from assistant.agent.assistant import Assistant
from assistant.agent.evaluate import Case, Result, run_case
from assistant.agent.memory import draft_of
from assistant.agent.reply import Message, Reply
from assistant.cluster.actor import Actor
from assistant.model.backend import open_backend
from assistant.model.settings import Precision
from assistant.sites.catalogue import Site
from assistant.sites.load import load_site
from assistant.store.store import Store
from benchmarks.auditing import untraced
from benchmarks.baseline import Baseline, through_endpoint, through_generate

HELP = """A way is `batchmate`, `batchmate:MODEL`, `batchmate:PRECISION` or `baseline`; either
takes `:URL` for an OpenAI-compatible endpoint. Each runs in a process of its own, after unscored
warm-up turns. Results are kept case by case in --results, so a run goes on where it stopped."""
WARM_UP = ("Wie melde ich mich an?", "my model is 20 GB, where do I run it?", "script to run fit")


class Run(Result):
    site: str
    untraced: tuple[str, ...] | None = None
    """None unless batchmate drafted the last reply's script."""


class Batchmate:
    def __init__(self, folder: Path, detail: str) -> None:
        if detail in get_args(Precision):
            (folder / "config.toml").write_text(f'[model]\nprecision = "{detail}"\n')
            os.environ["BATCHMATE_CONFIG"] = str(folder / "config.toml")
        elif detail and "://" not in detail:
            os.environ["BATCHMATE_MODEL"] = detail
        if "://" in detail:
            os.environ["BATCHMATE_MODEL_URL"] = detail
        elif detail:
            os.environ.pop("BATCHMATE_MODEL_URL", None)
        self._store = Store.open(folder / "threads.db")
        self._assistant = Assistant(self._store, lambda: open_backend(idle_server=False))
        self._actor = Actor(owner="benchmark")

    def reply(self, site: Site, thread: str, text: str) -> Reply:
        return self._assistant.reply(
            Message(thread=thread, site=site.name, text=text, actor=self._actor)
        )

    def warm_up(self, sites: list[Site]) -> None:
        for text in WARM_UP:
            self.reply(sites[0], text, text)
        for site in sites[1:]:
            self.reply(site, site.name, "login host?")

    def untraced(self, reply: Reply) -> tuple[str, ...] | None:
        draft_id = reply.job and reply.job.draft_id
        work = draft_of(self._store.drafts.get(self._actor.owner, draft_id)) if draft_id else None
        return tuple(untraced(work, reply.text)) if work else None


def results_of(way: str, cases: list[Case], folder: Path) -> list[Run]:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / (re.sub(r"[^\w.-]+", "-", way) + ".jsonl")
    done = _kept(path)
    if left := [case for case in cases if case.id not in done]:
        process = multiprocessing.get_context("spawn").Process(target=_run, args=(way, left, path))
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(f"{way} failed. Its results so far are in {path}.")
    done = _kept(path)
    return [done[case.id] for case in cases]


def _kept(path: Path) -> dict[str, Run]:
    lines = path.read_text().splitlines() if path.exists() else []
    return {run.id: run for run in map(Run.model_validate_json, lines)}


def _run(way: str, cases: list[Case], path: Path) -> None:
    name, _, detail = way.partition(":")
    with tempfile.TemporaryDirectory() as folder, path.open("a") as out:
        speaker: Baseline | Batchmate
        if name == "baseline":
            speaker = Baseline(through_endpoint(detail) if detail else through_generate())
        else:
            speaker = Batchmate(Path(folder), detail)
        sites = {str(case.site): load_site(str(case.site)) for case in cases}
        speaker.warm_up(list(sites.values()))
        for case in cases:
            site = sites[str(case.site)]
            result = run_case(case, site, functools.partial(speaker.reply, site))
            loose = speaker.untraced(result.reply) if isinstance(speaker, Batchmate) else None
            run = Run(**dict(result), site=str(case.site), untraced=loose)
            print(run.model_dump_json(), file=out, flush=True)
            print(way, case.id, result.seconds, "; ".join(result.misses)[:100], flush=True)
