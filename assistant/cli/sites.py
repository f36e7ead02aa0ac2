"""`batchmate sites`: which centres batchmate knows, and what it knows of each."""

import json

import click

from assistant.cli.options import complete_site, json_option
from assistant.cli.output import tell
from assistant.text import printable


@click.command()
@click.argument("name", required=False, shell_complete=complete_site)
@click.option("--use", is_flag=True, help="Remember NAME as the site for all commands.")
@click.option("--schema", is_flag=True, help="Print the JSON Schema of site.yaml.")
@click.option("--agents-md", is_flag=True, help="Print the site's rules as an AGENTS.md.")
@json_option
def sites(name: str | None, use: bool, schema: bool, agents_md: bool, as_json: bool) -> None:
    """List the known sites, or show the clusters, limits and storage of one.

    NAME is a shipped site or a site folder.
    """
    if use and not name:
        raise click.UsageError("Say which site to use: batchmate sites NAME --use")
    if agents_md and (use or schema or as_json):
        raise click.UsageError("--agents-md takes no other option.")
    if agents_md:
        _show_rules(name)
    elif schema:
        from assistant.sites.schema import site_schema

        click.echo(json.dumps(site_schema(), indent=2))
    elif name:
        _show(name, use, as_json)
    else:
        _list(as_json)


def _show(name: str, use: bool, as_json: bool) -> None:
    from assistant.sites.describe import describe_site
    from assistant.sites.load import load_site, use_site
    from assistant.sites.site_file import site_data

    site = use_site(name) if use else load_site(name)
    if as_json:
        click.echo(json.dumps(site_data(site), indent=2))
    elif use:
        click.echo(printable(f"Your site is now {site.title or site.name}."))
    else:
        click.echo(printable(describe_site(site)))


def _show_rules(name: str | None) -> None:
    from assistant.cli.session import site_here
    from assistant.drafting.agents_md import agents_md

    if not (site := site_here(name)):
        raise click.UsageError("Say whose rules: batchmate sites NAME --agents-md")
    click.echo(printable(agents_md(site)))


def _list(as_json: bool) -> None:
    from assistant.errors import BatchmateError
    from assistant.sites.describe import describe_sites
    from assistant.sites.load import current_site, shipped_sites

    try:
        current = current_site()
    except BatchmateError as error:  # this list is how one finds another site to use
        current = None
        tell(f"Cannot load your site. {error}")
    listed = shipped_sites()
    if current and current not in listed:
        listed.append(current)
    if as_json:
        rows = [
            {
                "name": site.name,
                "title": site.title,
                "clusters": [cluster.name for cluster in site.clusters],
                "folder": str(site.folder),
                "current": site == current,
            }
            for site in listed
        ]
        click.echo(json.dumps(rows, indent=2))
    else:
        click.echo(printable(describe_sites(listed, current)))
        click.echo("\n`batchmate sites NAME` shows a site, and --use remembers it.", err=True)
