from hypothesis import given
from hypothesis import strategies as st

from tests.core.db.rows import everything, put
from transom.traces import parts


def tree_of(texts):
    return parts.Tree().plus(map(parts.leaf, texts)).root


def nodes(root):
    return {root.digest}.union(*map(nodes, root.children))


def leaves(root):
    return [text for child in root.children for text in leaves(child)] if root.children else [root.body]


@given(st.lists(st.sampled_from("abcdefghijklmnopqrstuvwxyz"), min_size=1, max_size=200))
def test_a_tree_holds_its_list_in_order_however_much_repeats(texts):
    assert leaves(tree_of(texts)) == texts


def test_a_change_at_either_end_or_in_the_middle_makes_few_nodes_new():
    texts = [f"message {number}" for number in range(3000)]
    before = nodes(tree_of(texts))
    for changed in ([*texts, "newest"], texts[2:], [*texts[:1500], "between", *texts[1500:]]):
        assert len(nodes(tree_of(changed)) - before) < 12


async def test_each_text_is_stored_once_and_dated_by_its_last_use(store):
    here = await store.write(put, "conversations")
    old, new = [f"text {number}" for number in range(100)], [f"text {number}" for number in range(50, 150)]
    await store.write(parts.put, here, [tree_of(old)], 7)
    await store.write(parts.put, here, [tree_of(new)], 8)
    assert await store.read(parts.texts, here, tree_of(old).digest) == old
    assert await store.read(parts.texts, here, tree_of(new).digest) == new
    stored = [(row["body"], row["day"]) for row in (await store.read(everything))["request_parts"] if not row["branch"]]
    assert sorted(stored) == sorted([*((text, 7) for text in old[:50]), *((text, 8) for text in new)])
