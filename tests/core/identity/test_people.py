import pytest

from transom.identity.people import Account, Person, Scope
from transom.identity.rights import FOR_ADMINS, FOR_EVERYONE, WORKSPACE_ROOT, Resource, may_use

DM = Scope("slack-user-U1", direct=True)
NAMED, OTHER = (Scope(f"slack-group-{chat}", direct=False, group=f"slack:{chat}") for chat in ("C1", "C2"))
PAY = Resource(frozenset({"finance"}), is_knowledge=True, groups=frozenset({"slack:C1"}))


@pytest.mark.parametrize(
    ("resource", "role", "rooms"),
    [
        (FOR_EVERYONE, "member", [DM, NAMED, OTHER]),
        (FOR_ADMINS, "member", []),
        (FOR_ADMINS, "admin", [DM, NAMED, OTHER]),
        (WORKSPACE_ROOT, "member", []),
        (WORKSPACE_ROOT, "admin", [DM]),
        (PAY, "finance", [DM, NAMED]),
        (PAY, "member", [NAMED]),
    ],
)
def test_doing_goes_by_role_and_knowledge_in_a_group_by_the_room(resource, role, rooms):
    person = Person(1, Account.from_key("slack-user-U1"), "Ann", frozenset({role}))
    assert [room for room in (DM, NAMED, OTHER) if may_use(person, room, resource)] == rooms
