"""`doctor`'s checks of the model's files, and of the model at work on this machine."""

import contextlib
import glob
import os
import time

from assistant.errors import BatchmateError
from assistant.model.addresses import Address, is_current, read_all
from assistant.model.allocation import job_gpus, job_id
from assistant.model.install import is_full_install, require_full_install
from assistant.model.revisions import pinned_revision, revision_of
from assistant.model.self_test import check_adapter, check_weights
from assistant.model.settings import ServeSettings, model_settings
from assistant.onboarding.results import Note
from assistant.schedulers.detect import local_schedulers
from assistant.search.models import search_settings
from assistant.sites.load import current_site, on_login_node


def check_revisions() -> str:
    """Those of the published servers, and of the models that this machine has."""
    settings, lines, all_pinned = model_settings(), [], True
    published = read_all(settings.servers_folder, Address, settings.servers_owner)[0]
    servers = [each for path, each in published.items() if is_current(path, each)]
    found = [(each.model, "on the server", each.revision) for each in servers if not settings.url]
    if is_full_install():
        from assistant.model.weights import local_weights

        for name in [settings.local_name] * (not settings.url) + search_settings().model_names:
            with contextlib.suppress(BatchmateError):  # The model's own check reports it.
                if folder := local_weights(name):
                    found.append((name, "here", revision_of(folder)))
    for name, place, revision in dict.fromkeys(found):
        if revision:
            pin = pinned_revision(name)
            all_pinned &= pin in (None, revision)
            verdict = "as pinned" if pin == revision else f"not the pinned {(pin or '')[:12]}"
            lines.append(f"{name} {place} is {revision[:12]}, {verdict if pin else 'with no pin'}.")
    if not all_pinned:
        raise Note(" ".join([*lines, "Run `batchmate fetch` there, and restart any server."]))
    return " ".join(lines) or "No model from the hub is in use here."


def has_gpu() -> bool:
    """Known without importing torch, which may be a build that sees none."""
    if job_id():
        return bool(job_gpus())
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return not is_hidden and bool(glob.glob("/dev/nvidia[0-9]*"))


def check_on_gpu_node() -> str:
    """Outside a job, any machine that can submit one may be a login node."""
    site = None if job_id() else current_site()
    if not job_id() and ((site and on_login_node(site)) or local_schedulers()):
        raise Note("Not tried, since this may be a login node. Use a job, or add --load.")
    settings = model_settings()
    if not is_full_install() or settings.url or settings.device == "cpu":
        raise Note("Not tried, since no model is set to run on this machine's GPU.")
    from assistant.model.weights import local_weights

    if not local_weights(settings.local_name):
        raise Note("Not tried, since the model is not downloaded. Run `batchmate fetch`.")
    return check_loaded()


def check_loaded() -> str:
    require_full_install()
    from assistant.model.embedded import Embedded, start_engine
    from assistant.model.weights import local_weights

    settings, started = model_settings(), time.monotonic()
    if settings.device == "auto" and job_gpus():
        settings = settings.model_copy(update={"device": "cuda"})
    if not (folder := local_weights(settings.local_name)):
        raise BatchmateError(f"{settings.local_name} is not downloaded yet. Run `batchmate fetch`.")
    engine = start_engine(folder, settings, ServeSettings(), lambda line: None)
    loading_s = time.monotonic() - started
    with contextlib.closing(Embedded(engine, settings.local_name)) as backend:
        speed = check_weights(backend)
        for name, adapter in settings.local_adapters.items():
            check_adapter(backend, name, adapter)
    import torch

    on_gpu = engine.network.device.type == "cuda"
    adapters = f", also with {' and '.join(engine.adapters)}" * bool(engine.adapters)
    said = (
        f"Loaded on the {torch.cuda.get_device_name() if on_gpu else 'CPU'} in {loading_s:.0f} s, "
        f"and answers rightly{adapters}. It reads {speed.reading:,.0f} tokens a second, and "
        f"writes {speed.writing:.1f}."
    )
    if has_gpu() and not on_gpu and settings.device == "auto":
        raise Note(f'{said} The GPU is unused: device = "cuda" under [model] shows why.')
    return said
