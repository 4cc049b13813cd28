"""Fuzzing a reader, in a way that one which refuses everything cannot pass."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.damage import damaged
from wayworks import InputError


def read_when_damaged(texts, read, examples=200):
    """`read` takes each text whole and some damaged ones too. It refuses the rest with an `InputError`."""
    for text in texts:
        read(text)
    outcomes = []

    @settings(max_examples=examples)
    @given(st.sampled_from(texts).flatmap(damaged).filter(lambda text: text not in texts))
    def attempt(text):
        try:
            read(text)
            outcomes.append(True)
        except InputError:
            outcomes.append(False)

    attempt()
    assert set(outcomes) == {True, False}
