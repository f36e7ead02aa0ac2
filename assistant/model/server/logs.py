"""The server's log, which its owner reads, and which so must hold nothing that people asked."""

import logging
import traceback
from typing import Any


class WithoutMessages(logging.Formatter):
    """An exception's message may quote a prompt. Its kind and its frames cannot."""

    def formatException(self, ei: Any) -> str:
        kind, _, frames = ei
        return "".join([*traceback.format_tb(frames), kind.__name__])


def keep_text_out_of_logs() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(WithoutMessages("%(levelname)s: %(message)s"))
    logging.basicConfig(handlers=[handler], force=True)
