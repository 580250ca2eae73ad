import json
import re
from pathlib import Path

import pytest

from transom.config import model_names
from transom_workers.models import traits
from transom_workers.models.routes import Route

ROOT = Path(__file__).parents[3]
EXAMPLES = [*model_names.HOSTED.values(), model_names.TRANSCRIPTION]
# google-gemini-v1 is a format of reasoning, not a model.
HOSTED_NAME = re.compile(
    r"\b(?:claude-[a-z]+-\d|gpt-(?!oss)\w|(?<!google-)gemini-\w|whisper-\d|text-embedding-\w)(?:[\w.-]*\w)?"
)


@pytest.fixture(scope="module")
def whole():
    return json.loads(traits.path().read_bytes())


def test_the_file_is_still_laid_out_so_that_one_entry_can_be_read_alone(whole):
    names = [name for name, entry in whole.items() if "litellm_provider" in entry]
    for name in [*names[::100], names[-1]]:
        assert traits.entry(name) == whole[name]


def test_a_field_or_part_of_a_name_is_not_an_entry():
    assert traits.entry("search_context_cost_per_query") == traits.entry("claude") == traits.entry('"') == {}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_in_the_catalogue_and_not_deprecated(name):
    provider, _, model = name.partition("/") if "/" in name else ("openai", "", name)
    entry = traits.look_up(Route(provider, model))
    assert entry and "deprecation_date" not in entry


def test_docs_and_messages_name_no_other_hosted_model():
    sources = [path for root in ("cli", "core", "gateway", "workers") for path in (ROOT / root).rglob("*.py")]
    pages = [ROOT / "README.md", ROOT / ".env.example", *(ROOT / "docs").rglob("*.md")]
    named = {name for path in (*sources, *pages) for name in HOSTED_NAME.findall(path.read_text(encoding="utf-8"))}
    assert named <= {name.rpartition("/")[2] for name in EXAMPLES}
