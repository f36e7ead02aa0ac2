"""`batchmate explain`."""

import json
import os
import sys
from typing import TYPE_CHECKING

import click

from assistant.cli.options import cluster_option, json_option, site_option
from assistant.text import printable

if TYPE_CHECKING:
    from assistant.sites.practice import Source

_IS_TEXT = "explain.is_text"


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_IS_TEXT] = "--" in args  # click drops the mark
        return super().parse_args(ctx, args)


@click.command(cls=_Command)
@click.argument("words", nargs=-1, metavar="FILE | -- TEXT...", type=click.Path(readable=False))
@site_option
@cluster_option
@json_option
@click.pass_context
def explain(
    ctx: click.Context,
    words: tuple[str, ...],
    site_name: str | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Walk through a job script, or say what options, states and shell syntax mean.

    With no file, or with -, reads a script from standard input. After --, explains each term in
    the text, and exits with 1 if it knows none. Uses no model.
    """
    is_text = ctx.meta[_IS_TEXT]
    if not words and (is_text or sys.stdin.isatty()):
        raise click.UsageError("Name a job script, or give text: batchmate explain -- --mem=4G")
    if words[1:] and not is_text:
        raise click.UsageError("Name one script, or put -- before text to explain.")

    from assistant.checks.checker import read_script_file
    from assistant.explaining import explain_script, terms_in
    from assistant.sites.load import cluster_meant, current_site, require_site
    from assistant.wording import code

    site = require_site(site_name) if cluster else current_site(site_name)
    cluster = cluster_meant(site, cluster)
    if not is_text:
        found = explain_script(read_script_file(words[0] if words else "-").text, site, cluster)
        click.echo(found.model_dump_json() if as_json else _cited(found.text, found.sources))
        return
    terms = terms_in(" ".join(words), site, cluster)
    if as_json:
        click.echo(json.dumps([term.model_dump() for term in terms]))
    elif terms:
        text = "\n".join(f"{code(term.spelling)}: {term.text}" for term in terms)
        click.echo(_cited(text, tuple(term.source for term in terms)))
    else:
        is_file = os.path.isfile(words[0])
        hint = "To explain a file, leave out the --." if is_file else "Try `batchmate search`."
        click.echo(f"I found no syntax that I can explain. {hint}", err=True)
    sys.exit(0 if terms else 1)


def _cited(text: str, sources: "tuple[Source, ...]") -> str:
    lines = dict.fromkeys(f"{source.title}: {source.url}" for source in sources)
    return printable("\n".join([text, "", *lines])).strip()
