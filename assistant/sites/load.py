"""Finding a site by name, by folder, or from the machine that we run on."""

import functools
import os
import re
import socket
from fnmatch import fnmatchcase
from pathlib import Path

from assistant.config import configured_site, remember_site
from assistant.errors import BatchmateError
from assistant.files import read_text
from assistant.paths import shipped
from assistant.sites.catalogue import Cluster, Site
from assistant.sites.site_file import FILE_NAME, MAX_BYTES, parse_site


def shipped_names() -> list[str]:
    return sorted(file.parent.name for file in shipped("knowledge").glob(f"*/{FILE_NAME}"))


def shipped_sites() -> list[Site]:
    return [load_site(name) for name in shipped_names()]


def load_site(name_or_folder: str | Path) -> Site:
    """A shipped site, or the one in a folder. Write `./NAME` for a folder with a shipped name."""
    file = _site_folder(name_or_folder) / FILE_NAME
    return _parse(read_text(file, MAX_BYTES), file)


def current_site(name: str | None = None) -> Site | None:
    """The site named here, else in the settings, else the one that this machine belongs to."""
    if chosen := name or configured_site():
        return load_site(chosen)
    return site_of_host(host_name())


def require_site(name: str | None = None) -> Site:
    if site := current_site(name):
        return site
    raise BatchmateError(
        f"No site is chosen. Add --site with one of {', '.join(shipped_names())} or a site "
        "folder, or remember one with `batchmate sites NAME --use`. For another centre, "
        "`batchmate site init` makes the folder."
    )


def use_site(name: str) -> Site:
    """Remember a site for later commands, wherever they are run."""
    site = load_site(name)
    is_shipped = site.folder.parent == shipped("knowledge")
    remember_site(site.folder.name if is_shipped else str(site.folder))
    return site


def host_name() -> str:
    return socket.gethostname().lower()


def site_of_host(host: str) -> Site | None:
    """The shipped site that a machine belongs to."""
    for name in shipped_names():
        # Parsing every site would take a third of a quick command's time, so look at words first.
        text = (shipped("knowledge") / name / FILE_NAME).read_text(encoding="utf-8")
        if not any(_matches(host, word) for word in _host_words(text, host)):
            continue
        site = load_site(name)
        if cluster_of_host(site, host) or any(_matches(host, p) for p in site.host_patterns):
            return site
    return None


def cluster_of_host(site: Site, host: str) -> Cluster | None:
    """The cluster that a machine is a login node of."""
    for cluster in site.clusters:
        if any(_matches(host, pattern) for pattern in cluster.login_hosts + cluster.host_patterns):
            return cluster
    return None


def cluster_meant(site: Site | None, name: str | None) -> str | None:
    """The cluster named, else the one that this machine is a login node of."""
    found = site and (site.cluster(name) if name else cluster_of_host(site, host_name()))
    return found.name if found else None


def on_login_node(site: Site) -> bool:
    """Whether we are on one of the site's shared machines, outside any job."""
    in_job = "SLURM_JOB_ID" in os.environ or "LSB_JOBID" in os.environ
    return not in_job and cluster_of_host(site, host_name()) is not None


def _host_words(text: str, host: str) -> set[str]:
    """The words of a site file that could be this host's name, or a pattern for it."""
    marks = re.compile(rf"[*?[]|{re.escape(host[:3].lower())}")
    marked = " ".join(filter(marks.search, set(text.lower().split())))
    words = re.findall(r"(?:[\w*?.-]|\[[\w!-]+\](?=[\w*?.\"]))+", marked)
    return {word for word in words if set(word) & set("*?[") or word[:3] == host[:3].lower()}


def _matches(host: str, pattern: str) -> bool:
    host, pattern = host.lower().rstrip("."), pattern.lower()
    label, _, domain = pattern.partition(".")
    # A name like login1 says nothing by itself. Look up its domain only then: that can be slow.
    is_own_short_name = "." not in host and host == host_name()
    if is_own_short_name and domain and label != "*" and fnmatchcase(host, label):
        host = socket.getfqdn().lower()
    return fnmatchcase(host, pattern)


def _site_folder(name_or_folder: str | Path) -> Path:
    text = str(name_or_folder).strip()
    if isinstance(name_or_folder, str) and text.lower() in shipped_names():
        return shipped("knowledge") / text.lower()
    path = Path(os.path.abspath(os.path.expanduser(text)))
    folder = path.parent if path.name == FILE_NAME else path
    if text and os.path.isfile(folder / FILE_NAME):
        return folder
    if text and os.path.isdir(folder):
        raise BatchmateError(
            f"{folder} has no {FILE_NAME}. Make a site there with `batchmate site init`."
        )
    raise BatchmateError(
        f"There is no site called {text[:200]!r}. The shipped sites are "
        f"{', '.join(shipped_names())}; a site folder works too."
    )


@functools.lru_cache(maxsize=32)
def _parse(text: str, file: Path) -> Site:
    result = parse_site(text, file)
    if isinstance(result, Site):
        return result
    more = f" `batchmate site check` lists all {len(result)} problems." if result[1:] else ""
    raise BatchmateError(f"{result[0]}{more}")
