"""Who goes first: the user who has had the least of the engine lately."""

import time
from collections.abc import Callable, Mapping

HALF_LIFE_S = 60
_BETWEEN_REQUESTS_S = 3
"""A turn is several requests, so whoever has just been served is likely to be back."""
_FORGOTTEN_S = 20 * HALF_LIFE_S


class FairShare:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._used: dict[str, tuple[float, float]] = {}

    def used(self, user: str) -> float:
        """Seconds of the engine's time, of which older ones count for less."""
        seconds, at = self._used.get(user, (0.0, self._clock()))
        return float(seconds * 0.5 ** ((self._clock() - at) / HALF_LIFE_S))

    def charge(self, tokens: Mapping[str, int], seconds: float) -> None:
        """Divide a pass's time by how many of its tokens each user had."""
        now, total = self._clock(), sum(tokens.values())
        kept = {user: each for user, each in self._used.items() if now - each[1] < _FORGOTTEN_S}
        self._used = kept | {
            user: (self.used(user) + seconds * count / total, now) for user, count in tokens.items()
        }

    def expects_one_before(self, user: str) -> bool:
        """Whether somebody who has had less than half as much is between two requests."""
        now, own = self._clock(), self.used(user)
        return any(
            now - at < _BETWEEN_REQUESTS_S and 2 * self.used(other) < own
            for other, (_, at) in self._used.items()
        )
