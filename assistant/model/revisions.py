"""Which commit of a hub model to use, so that a change upstream alters no answer."""

from pathlib import Path

from assistant.model.settings import DEFAULT_MODEL, model_settings

TESTED = {
    DEFAULT_MODEL: "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
}


def pinned_revision(name: str) -> str | None:
    return model_settings().revisions.get(name) or TESTED.get(name)


def is_required(name: str) -> bool:
    """An admin's pin is. Ours gives way where a mirror or an offline node has another commit."""
    return name in model_settings().revisions


def revision_of(folder: Path) -> str | None:
    """None for a folder outside the hub's cache."""
    return folder.name if folder.parent.name == "snapshots" else None
