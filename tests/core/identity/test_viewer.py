from dataclasses import replace

import pytest

from transom.identity.people import Account, Person, Scope
from transom.identity.rights import Resource, Viewer

FINANCE = Scope("finance", direct=False, group="slack:C1")
PAY = Resource(frozenset({"finance"}), is_knowledge=True, groups=frozenset({FINANCE.group}))


def viewer(id, *roles):
    person = Person(id, Account("slack", f"U{id}"), "", frozenset(roles))
    return Viewer(person, person.dm, (("pay", PAY),))


@pytest.mark.parametrize(("roles", "from_outside"), [(["finance"], True), (["admin"], False)])
def test_a_rooms_knowledge_is_open_inside_it_and_from_outside_only_by_role(roles, from_outside):
    assert replace(viewer(1, *roles), room=FINANCE).may_read_document(["pay"])
    assert viewer(1, *roles).looking_into(FINANCE).may_read_document(["pay"]) == from_outside


def test_a_hook_brings_into_a_dm_no_knowledge_that_its_owner_may_not_read():
    hook, owner = viewer(1, "admin", "finance"), viewer(2, "member").person
    posting = replace(hook, room=owner.dm, recipient=owner)
    assert hook.is_admin_in_private and hook.may_read_document(["pay"])
    assert posting.is_admin and not posting.is_admin_in_private and not posting.may_read_document(["pay"])
