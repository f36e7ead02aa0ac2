"""The terminal."""

import gc

# Imports make many objects and no garbage; collecting them is a fifth of a short command.
gc.set_threshold(100_000)
