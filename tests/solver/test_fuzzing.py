"""Sound inputs with a few stretches cut, repeated or replaced."""

import pytest
from fuzzing import TARGETS
from hypothesis import given
from hypothesis import strategies as st


@st.composite
def changed(draw, samples):
    content = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 4))):
        begin = draw(st.integers(0, len(content)))
        end = begin + draw(st.integers(0, 8))
        filler = st.binary(max_size=4) | st.text(max_size=3).map(str.encode) | st.just(content[begin:end] * 3)
        content = content[:begin] + draw(filler) + content[end:]
    return content


@pytest.mark.parametrize("target", TARGETS)
@given(data=st.data())
def test_a_reader_fails_only_with_its_own_error(target, data):
    check, samples = TARGETS[target]
    check(data.draw(changed(samples)))
