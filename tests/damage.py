"""Texts with pieces cut out and other pieces put in, for fuzzing the readers."""

from hypothesis import strategies as st

_PIECES = st.text(',;\t "\n-+.:/e019ax#é', max_size=6) | st.sampled_from(
    ["nan", "1e999", "9" * 30, "24:00", "\0"]
)


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(0, 4))):
        place, removed = draw(st.integers(0, len(text))), draw(st.integers(0, 9) | st.integers(0, 300))
        text = text[:place] + draw(_PIECES) + text[place + removed :]
    return text
