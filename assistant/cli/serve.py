"""`batchmate serve` and `batchmate fetch`."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from assistant.cli.job_options import request_from
from assistant.cli.options import cluster_option, site_option
from assistant.cli.output import tell
from assistant.drafting.flags import given, runs_lsf
from assistant.text import printable

if TYPE_CHECKING:
    from assistant.model.settings import ModelSettings, ServeSettings

_FOLDER = click.Path(file_okay=False, path_type=Path)
_FILE = click.Path(dir_okay=False, path_type=Path)
_model_option = click.option(
    "--model", "model_name", metavar="NAME", help="A hub name or a folder. Default: the setting."
)
_SERVER_ONLY = ("advertise", "certificate", "device", "successor")
_SHARED = ("publish", "group", "everyone", "until")


@click.command()
@_model_option
@click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"]),
    help="With cuda, fail unless a GPU works. Default: the setting.",
)
@click.option("--vllm", metavar="PATH", help="Run the model in this bin/vllm.")
@click.option("--host", metavar="ADDRESS", help="Default: 127.0.0.1, and in a job 0.0.0.0.")
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8400; 0 for any free one.")
@click.option("--certificate", type=_FILE, help="Use TLS, with this PEM file of key and chain.")
@click.option("--publish", type=_FOLDER, help="Use TLS, and publish the address in this folder.")
@click.option("--group", metavar="NAME", help="The Unix group that may use the server.")
@click.option("--everyone", is_flag=True, default=None, help="Let every account use it.")
@click.option("--advertise", metavar="HOST", help="The name to publish. Default: the host's.")
@click.option("--until", metavar="END", help="Stop then: a date and time, or such as '3 days'.")
@click.option("--successor", type=_FILE, help="In a job: queue this script before time runs out.")
@click.option("--stop", is_flag=True, help="Unload the model that `ask` and `chat` keep loaded.")
@click.option(
    "--submit", is_flag=True, help="Serve from a batch job. The options below are for it."
)
@site_option
@cluster_option
@click.option("--replicas", type=click.IntRange(1, 32), help="Servers side by side. Default: 1.")
@click.option("-t", "--time", "time_min", metavar="TIME", help="Each job's limit. Default: 4h.")
@click.option("--gpus", type=click.IntRange(0, 64), help="Default: what the model needs.")
@click.option("--gpu-type", metavar="MODEL", help="Such as A100.")
@click.option("-c", "--cpus", "cpus_per_task", type=click.IntRange(1, 4096), help="CPU cores.")
@click.option("--mem", "mem_per_node_mb", metavar="SIZE", help="Such as 16G.")
@click.option("-p", "--partition", "--queue", metavar="NAME", help="A partition or queue.")
@click.option("--qos", metavar="NAME", help="A quality of service.")
@click.option("-A", "--account", metavar="NAME", help="The project that pays.")
@click.option("--yes", "-y", is_flag=True, default=None, help="Approve without being asked.")
@click.argument("vllm_options", nargs=-1, metavar="[-- OPTIONS OF VLLM]")
def serve(
    model_name: str | None,
    host: str | None,
    port: int | None,
    stop: bool,
    submit: bool,
    vllm: str | None,
    vllm_options: tuple[str, ...],
    **flags: Any,
) -> None:
    """Serve the model through an OpenAI-compatible API, here or from a batch job.

    Clients need the token in BATCHMATE_API_KEY, or access to the published folder.

    \b
    BATCHMATE_API_KEY=... batchmate serve --port 8400
    batchmate serve --submit --until '14 days' --publish /shared/batchmate --group users
    batchmate serve --submit --vllm ~/vllm/bin/vllm -- --max-num-seqs 64
    """
    from assistant.model.settings import model_settings, serve_settings

    if stop:
        from assistant.model.idle import stop_idle_servers

        return click.echo("Unloaded." if stop_idle_servers() else "No model is loaded.")
    flags = given(flags)
    stray = [name for name in flags if (name in _SERVER_ONLY) == submit and name not in _SHARED]
    if stray:
        options = click.get_current_context().command.params
        flag = next(option.opts[-1] for option in options if option.name == stray[0])
        raise click.UsageError(f"{flag} {'does not go' if submit else 'goes'} with --submit.")
    if "group" in flags and "everyone" in flags:
        raise click.UsageError("Give --group or --everyone, not both.")
    if vllm_options and not vllm:
        raise click.UsageError(f"Got {vllm_options[0]!r}, but only --vllm takes further arguments.")
    if vllm:
        from assistant.model.server.vllm_process import find_vllm

        if "device" in flags:
            raise click.UsageError("--device does not go with --vllm, whose build decides that.")
        flags["vllm"] = find_vllm(vllm, vllm_options)
    chosen = given({"name": model_name, "device": flags.pop("device", None)})
    model = model_settings().model_copy(update=chosen)
    in_a_job = {"host": "0.0.0.0", "port": 0} if submit else {}
    settings = serve_settings().model_copy(update=in_a_job | given({"host": host, "port": port}))
    return (_submit if submit else _serve_here)(model, settings, flags)


@click.command()
@_model_option
def fetch(model_name: str | None) -> None:
    """Download the model and those for search, for nodes that have no internet."""
    from assistant.model.settings import model_settings
    from assistant.model.weights import obtain_pinned
    from assistant.search.models import search_settings

    for name in [model_name or model_settings().local_name, *search_settings().model_names]:
        click.echo(printable(f"{name}: {obtain_pinned(name, tell)}"))


def _serve_here(model: "ModelSettings", settings: "ServeSettings", flags: dict[str, Any]) -> None:
    from assistant.hosting.server_job import Succession, end_of_service, parse_end
    from assistant.model.allocation import job_id
    from assistant.model.server.network import Exposure, serve_on_port
    from assistant.search.models import search_settings
    from assistant.sites.load import current_site, on_login_node

    until = parse_end(flags.pop("until")) if "until" in flags else None
    script, succession, vllm = flags.pop("successor", None), None, flags.pop("vllm", None)
    exposure = Exposure(**flags)
    if exposure.publish and exposure.certificate:
        raise click.UsageError("--publish makes its own certificate. Leave out --certificate.")
    if (exposure.group or exposure.everyone) and not exposure.publish:
        raise click.UsageError("--group and --everyone go with --publish.")
    if script:
        if not (until and exposure.publish and (job := job_id())):
            raise click.UsageError("--successor works inside a job, with --until and --publish.")
        succession = Succession(script, exposure.publish, until, settings, job)
    if end_of_service(until, None, tell) or (succession and succession.handed_over):
        return tell("Nothing to do: the end has passed, or a successor has taken over.")
    site = None if job_id() else current_site(None)
    confirm = partial(click.confirm, err=True) if site and on_login_node(site) else None
    time_is_up = partial(end_of_service, until, succession, tell)
    encoders = search_settings().model_names
    return serve_on_port(model, settings, exposure, encoders, tell, confirm, time_is_up, vllm)


def _submit(model: "ModelSettings", settings: "ServeSettings", flags: dict[str, Any]) -> None:
    from assistant.cli.approving import ask_and_act
    from assistant.cli.session import open_clusters
    from assistant.hosting.server_job import Deployment, note_submitted, parse_end, propose_servers

    clusters, yes = open_clusters(flags.pop("site_name", None)), flags.pop("yes", False)
    plan = Deployment(
        model,
        settings,
        folder=flags.pop("publish", model.servers_folder).absolute(),
        group=flags.pop("group", None),
        everyone=flags.pop("everyone", False),
        until=parse_end(flags.pop("until")) if "until" in flags else None,
        replicas=flags.pop("replicas", 1),
        vllm=flags.pop("vllm", None),
        request=request_from(flags, lsf=runs_lsf(clusters.site, flags.get("cluster"))),
    )
    approval = ask_and_act(clusters, propose_servers(clusters, plan), yes=yes)
    note_submitted(plan, approval)
    if approval.state != "done":
        sys.exit(1)
    if plan.group or plan.everyone or plan.folder != model.servers_folder:
        owner = clusters.actor.unix_user
        tell(f'Clients set, under [model]: servers = "{plan.folder}", servers_owner = "{owner}"')
