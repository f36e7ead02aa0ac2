"""Who goes first: the user who has had the least of the engine lately, and asks for least."""

import time
from collections.abc import Callable, Mapping

HALF_LIFE_S = 5
"""About a turn. With a longer memory, a flood that has just begun would outrank regular users."""
REQUESTS_OF_A_TURN = 4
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

    def load(self, user: str, requests: int) -> float:
        """The lowest goes first. Many requests under way count before they have used any time."""
        return (1 + self.used(user)) * (1 + requests / REQUESTS_OF_A_TURN)

    def expects_one_before(self, user: str, requests: int) -> bool:
        """Whether somebody with less than half of that load is between two requests."""
        now, own = self._clock(), self.load(user, requests)
        return any(
            other != user and now - at < _BETWEEN_REQUESTS_S and 2 * self.load(other, 1) < own
            for other, (_, at) in self._used.items()
        )
