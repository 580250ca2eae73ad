import pytest

from transom.config.reloading import update
from transom.identity.people import Account, Person, Scope

PAY = '[agents.defaults]\nworkspace = "work"\n[[context.rag.collections]]\nname = "pay"\n'
ANN = Person(1, Account.from_key("ann"), "Ann", frozenset({"member"}))
DM, ROOM = Scope("ann", direct=True), Scope("room", direct=False, group="slack:C1")


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ('paths = ["pay"]\nroles = ["membr"]', "Did you mean member?"),
        ('paths = ["pay"]\ngroups = ["C1"]', "such as slack:C0123"),
        ('paths = ["pay"]\ngroups = ["slack:#finance"]', "a channel's id"),
        ('paths = ["pay"]\nurl = "wiki/{path}"', "must start with https://"),
        ('paths = ["pay"]\nurl = "https://wiki.test/{file}"', "Only {path} is filled in"),
        ('paths = ["pay"]\n[[context.rag.collections]]\nname = "pay"\npaths = ["x"]', "an earlier collection"),
        ("paths = []", "is empty"),
        *((f'paths = ["{path}"]\nroles = []', "everyone can read") for path in ("work", "work/skills/x", "linked")),
    ],
)
def test_a_collection_that_would_not_do_what_it_says_is_refused(fault, tmp_path, keys, told):
    (tmp_path / "work/skills").mkdir(parents=True)
    (tmp_path / "linked/skill").mkdir(parents=True)
    (tmp_path / "work/skills/payroll").symlink_to(tmp_path / "linked/skill")
    assert told in fault(PAY + keys)


@pytest.mark.parametrize(
    ("keys", "closed_in"),
    [
        ("", []),
        ('roles = ["member"]', [ROOM]),
        ('groups = ["slack:C1"]', [DM]),
        ("roles = []", [DM, ROOM]),
        ('roles = "${UNSET:-}"', [DM, ROOM]),
    ],
)
def test_either_list_closes_a_collection_to_all_that_it_does_not_name(load, keys, closed_in):
    config = load(f'{PAY}paths = ["work/pay"]\n{keys}')
    assert [room for room in (DM, ROOM) if config.viewer(ANN, room).closed_collections] == closed_in


def test_a_reload_closes_a_collection(load):
    running = load(f'{PAY}paths = ["pay"]')
    assert not update(running, load(f'{PAY}paths = ["pay"]\nroles = ["admin"]')).need_restart
    assert running.viewer(ANN, DM).closed_collections == {"pay"}
