"""Whether this installation can run a model, or is a centre's client that only asks one."""

from importlib.util import find_spec

from assistant.errors import BatchmateError
from assistant.model.errors import NEED_NO_MODEL


def is_full_install() -> bool:
    return find_spec("torch") is not None


def require_full_install() -> None:
    if not is_full_install():
        raise BatchmateError(
            "This installation is a client, which runs no model itself. Ask your admin for the "
            f"centre's server, or set BATCHMATE_MODEL_URL to one. {NEED_NO_MODEL}"
        )
