"""`batchmate search`: the passages that a site has on a subject, with no language model."""

import json
import sys
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from assistant.cli.options import json_option, site_option
from assistant.cli.output import tell

if TYPE_CHECKING:
    from assistant.search.passage import Hit


@click.command()
@click.argument("words", nargs=-1)
@site_option
@click.option("--limit", default=5, show_default=True, type=click.IntRange(1, 50), help="Pages.")
@click.option("--keywords", is_flag=True, help="Use keywords alone, and load no search model.")
@json_option
def search(
    words: tuple[str, ...], site_name: str | None, limit: int, keywords: bool, as_json: bool
) -> None:
    """Find the pages of a site that best match some words.

    Without WORDS, it reads one query a line from standard input.
    """
    from assistant.search.index import open_index
    from assistant.sites.load import require_site

    if not words and not as_json and sys.stdin.isatty():
        raise click.UsageError("Say what to search for, as in: batchmate search scratch quota")
    models = False if keywords else None
    index = open_index(require_site(site_name), models, tell, idle_server=True)
    for query in [" ".join(words)] if words else _input_lines():
        hits = index.search(query, limit=limit, per_page=1)
        if as_json:
            click.echo(json.dumps([hit.model_dump(mode="json") for hit in hits]))
        else:
            click.echo("\n".join(map(_shown, hits)) or "Nothing matches. Try other words.")


def _input_lines() -> Iterator[str]:
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", errors="replace")


def _shown(hit: "Hit") -> str:
    source = click.style(hit.url or hit.page, dim=True)
    return f"{click.style(hit.path, bold=True)}\n{source}\n{textwrap.indent(hit.text, '  ')}\n"
