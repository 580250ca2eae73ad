import pytest

from transom.db.codec import decode
from transom.identity.people import FOR_ADMINS, FOR_EVERYONE, OWNER_FILES, Person, Resource, Scope, may_use
from transom.turns.records import Inbound

DM = Scope("slack-user-U1", direct=True)
NAMED, OTHER = (Scope(f"slack-group-{chat}", direct=False, group=f"slack:{chat}") for chat in ("C1", "C2"))
PAY = Resource(frozenset({"finance"}), is_knowledge=True, groups=frozenset({"slack:C1"}))


@pytest.mark.parametrize(
    ("resource", "role", "rooms"),
    [
        (FOR_EVERYONE, "member", [DM, NAMED, OTHER]),
        (FOR_ADMINS, "member", []),
        (FOR_ADMINS, "admin", [DM, NAMED, OTHER]),
        (OWNER_FILES, "member", []),
        (OWNER_FILES, "admin", [DM]),
        (PAY, "finance", [DM, NAMED]),
        (PAY, "member", [NAMED]),
    ],
)
def test_doing_goes_by_role_and_knowledge_in_a_group_by_the_room(resource, role, rooms):
    person = Person("slack-user-U1", "Ann", frozenset({role}))
    assert [room for room in (DM, NAMED, OTHER) if may_use(person, room, resource)] == rooms


def test_a_row_of_the_first_release_names_the_same_person_scope_and_profile():
    inbound = decode(
        Inbound,
        '{"event":{"id":"1","address":{"platform":"discord","chat":"7","thread":"8"},"sender":{"id":"2","name":"Ann"},'
        '"text":"hi","sent_at":0.0,"direct":false},"options":{"model":"main"},"admin":true}',
    )
    assert inbound.person == Person("discord-user-2", "Ann", frozenset({"admin", "member"}))
    assert (inbound.event.scope, inbound.options.profile) == ("discord-group-7", "main")
