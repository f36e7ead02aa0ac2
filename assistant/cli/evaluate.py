"""`site eval`."""

from pathlib import Path

import click

from assistant.cli.options import json_option
from assistant.cli.output import tell
from assistant.text import printable


@click.command()
@click.argument("site_name", metavar="SITE")
@click.argument("questions", type=click.Path(path_type=Path))
@click.option(
    "--min",
    "least",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="Exit with 1 when the share that passed is under this.",
)
@json_option
def eval_questions(site_name: str, questions: Path, least: float, as_json: bool) -> None:
    """Score the model's answers to a centre's own list of questions.

    QUESTIONS has one JSON object a line: {"question": "...", "all": ["PATTERN"]} for an answer
    that must match, or {"question": "...", "abstain": true} for one that must be declined.
    """
    import tempfile

    from assistant.agent.assistant import Assistant
    from assistant.agent.evaluate import read_cases, run_case
    from assistant.agent.reply import Message, Reply
    from assistant.cli.dialogue import backend_here
    from assistant.cluster.actor import Actor
    from assistant.sites.load import load_site
    from assistant.store.store import Store

    site, cases, passed = load_site(site_name), read_cases(questions), 0
    with tempfile.TemporaryDirectory() as folder, Store.open(Path(folder, "eval.db")) as store:
        assistant = Assistant(store, backend_here, tell, idle_server=True)

        def ask(thread: str, text: str) -> Reply:
            nobody = Actor(owner="evaluation")  # has no account, so reaches no cluster
            return assistant.reply(
                Message(thread=thread, site=str(site.folder), text=text, actor=nobody)
            )

        for case in cases:
            result = run_case(case, site, ask)
            passed += not result.misses
            if as_json:
                click.echo(result.model_dump_json())
            elif result.misses:
                misses = "; ".join(result.misses)
                click.echo(
                    printable(f"{case.id}: {misses}\n  {case.turns[-1]}\n  {result.reply.text}")
                )
            else:
                click.echo(printable(f"{case.id}: passed"))
    click.echo(f"{passed} of {len(cases)} passed ({passed / len(cases):.0%}).", err=as_json)
    if passed < least * len(cases):
        raise SystemExit(1)
