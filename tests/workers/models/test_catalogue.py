import json

import pytest

from transom_workers.models import catalogue


@pytest.fixture(scope="module")
def whole():
    return json.loads(catalogue.path().read_bytes())


def test_the_file_is_still_laid_out_so_that_one_entry_can_be_read_alone(whole):
    names = [name for name, entry in whole.items() if "litellm_provider" in entry]
    for name in [*names[::100], names[-1]]:
        assert catalogue.entry(name) == whole[name]


def test_a_field_or_part_of_a_name_is_not_an_entry():
    assert catalogue.entry("search_context_cost_per_query") == catalogue.entry("claude") == catalogue.entry('"') == {}
