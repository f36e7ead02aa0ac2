"""`batchmate notice`: the staff's notices, without Slack."""

import click

from assistant.cli.options import site_option
from assistant.errors import BatchmateError
from assistant.text import printable


@click.command()
@click.argument("cluster", required=False)
@click.argument("duration", required=False)
@click.argument("text", nargs=-1)
@click.option("--outage", is_flag=True, help="Also keep the cluster from being recommended.")
@site_option
def notice(
    cluster: str | None,
    duration: str | None,
    text: tuple[str, ...],
    outage: bool,
    site_name: str | None,
) -> None:
    """List the staff's notices. For staff: post one to everybody, or lift it.

    \b
    batchmate notice CLUSTER 4h --outage 'Cooling has failed.'
    batchmate notice CLUSTER off
    """
    from assistant.cluster import notices
    from assistant.config import corrections_folder
    from assistant.sites.load import require_site
    from assistant.store.store import Store

    site = require_site(site_name)
    with Store.open(or_copy=True) as store:
        if not cluster:
            said = "\n".join(map(str, notices.current(store, site))) or "There are no notices."
        elif duration and duration.lower() == "off":
            notices.lift(store, site, cluster)
            said = "The notice is lifted."
        elif not (duration and text):
            raise click.UsageError("After the cluster, give a time and a text, or off.")
        elif not corrections_folder():
            raise BatchmateError(
                'A notice would reach nobody. Set corrections = "/FOLDER" in the centre\'s config.'
            )
        else:
            said = str(notices.post(store, site, cluster, duration, " ".join(text), outage))
    click.echo(printable(said))
