from transom.billing import charges
from transom.billing.spend import Spend
from transom.identity import audit, names
from transom.identity.people import Person, Scope

PEOPLE = {"slack-user-U1": "bo", "slack-user-U2": "Ada 100%", "slack-user-U3": "Cy", "telegram-user-1": "Ann"}


async def test_people_are_listed_by_name_and_platform(store):
    for id, name in PEOPLE.items():
        await store.write(charges.record, Person(id, name, frozenset()), Scope(id, direct=True), "main", Spend(1))
        await store.write(audit.record, "exec", id)

    async def listed(platform=None, containing="", offset=0):
        return list((await store.read(names.page, platform, containing, offset, 2)).values())

    assert [await listed(), await listed(offset=2)] == [["Ada 100%", "Ann"], ["bo", "Cy"]]
    assert await listed("slack") == ["Ada 100%", "bo"]
    assert [await listed(containing=each) for each in ("%", "cY", "u1")] == [["Ada 100%"], ["Cy"], ["bo"]]
    assert await store.read(names.of, ["telegram-user-1", "operator"]) == {"telegram-user-1": "Ann"}
    assert [each.name for each in await store.read(audit.page, audit.Filter(platform="telegram"))] == ["Ann"]
    by_person = await store.read(charges.breakdown, ["person"], charges.Filter(), None)
    assert {each.keys["person"]: each.name for each in by_person} == PEOPLE
    assert [each.name for each in await store.read(charges.breakdown, ["profile"], charges.Filter(), None)] == [""]
