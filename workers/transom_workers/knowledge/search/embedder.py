"""What the index and recall ask of an embedder."""

from collections.abc import Sequence
from typing import Protocol

from transom.errors import TransomError
from transom_workers.knowledge.search.vectors import Vector


class NoEmbedder(TransomError):
    """Embeddings cannot be had just now. The text completes "by words only: …"."""


class TextRefused(NoEmbedder):
    """One of the texts is the trouble. Others may still be embedded."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors can be compared only if they were made under the same name."""

    async def embed(self, texts: Sequence[str]) -> list[Vector]:
        """For background work: waits for as long as it takes. Raises NoEmbedder."""

    async def embed_query(self, text: str) -> Vector:
        """For a turn: answers soon or raises NoEmbedder."""
