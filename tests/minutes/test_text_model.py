from importlib.util import find_spec

import pytest

from minutebook.minutes.embedding import EmbedderChoice
from minutebook.minutes.grounding.judge import JudgeChoice


@pytest.mark.parametrize("choice", [EmbedderChoice, JudgeChoice])
def test_the_converter_that_a_first_start_runs_exists(choice):
    assert find_spec(choice.converter)
