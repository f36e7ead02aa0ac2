"""Proposing a catalogue from the tables of a documentation tree."""
