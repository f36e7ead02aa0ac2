"""Which language a message is in."""

import functools
import importlib
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

MIN_WORDS = 3
LIKELY, RULED_OUT = 0.6, 0.05
_LANGUAGES = "en de fr es it pt nl da sv pl cs ru uk tr el ar fa hi zh ja ko vi id".split()
_CODE = re.compile(
    r"```.*?```|`.*?`|^#.*?$|[!-~]*[\d_/=$][!-~]*|(?<!\S)-\S+|[!-~]+\.\w+", re.S | re.M
)
_loading = threading.Lock()


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_LANGUAGES)
    return identifier


def prepare_for(text: str) -> None:
    """Unpack the identifier, if `text` needs it, while the caller goes on: that takes 0.6 s."""
    importlib.import_module("py3langid.langid")  # two threads must not import NumPy at once
    ThreadPoolExecutor(1).submit(language_of, text, "en")


def language_of(text: str, default: str) -> str:
    """`default` is for a message that does not show it, such as a list of figures."""
    prose = " ".join(_CODE.sub(" ", text[:2000]).lower().split())
    if prose.isascii() and len(re.findall(r"\w+", prose)) < MIN_WORDS:
        return default
    with _loading:
        identifier = _identifier()
    odds = dict(identifier.rank(prose))
    best = max(odds, key=odds.__getitem__)
    return str(best) if odds[best] >= LIKELY and odds.get(default, 0) < RULED_OUT else default
