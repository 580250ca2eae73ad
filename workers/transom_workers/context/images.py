"""Which of a conversation's images a request carries. The others become placeholders."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate

from transom.conversations import blobs
from transom.db.store import Tx

MOST_IMAGES = 40
MOST_BYTES = 10_000_000
"""A third more once it is encoded."""


def newest_images(tx: Tx, conversation: int, ids: Sequence[str]) -> dict[str, bytes]:
    """`ids` are oldest first. They are fetched one by one, so that what will not be sent is not loaded either."""
    images, room = {}, MOST_BYTES
    for id in reversed(ids[-MOST_IMAGES:]):
        if file := blobs.get(tx, conversation, [id]).get(id):
            room -= len(file.data)
            if room < 0:
                break
            images[id] = file.data
    return images


def surplus(ids: Sequence[str], images: Mapping[str, bytes]) -> Counter[str]:
    """An image that was sent again has the same id. This counts each one's older places, which are past the limits."""
    places = [id for id in reversed(ids) if id in images]
    sizes = accumulate(len(images[id]) for id in places[:MOST_IMAGES])
    return Counter(places[sum(size <= MOST_BYTES for size in sizes) :])
