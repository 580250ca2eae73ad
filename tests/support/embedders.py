import asyncio
import re
import zlib

import numpy as np

from transom_workers.knowledge.search.embedder import NoEmbedder

SYNONYMS = {"automobile": "car"}


class WordEmbedder:
    """Stands in for the local model: it knows a few synonyms, records what it embeds, and can fail or be held up."""

    def __init__(self, name="words", shift=0, width=1021):
        self.name, self.shift, self.width = name, shift, width
        self.texts = []
        self.failure = None
        self.entered = asyncio.Event()
        self.open = asyncio.Event()
        self.open.set()

    async def embed(self, texts):
        self.entered.set()
        await self.open.wait()
        vectors = [await self.embed_query(text) for text in texts]
        self.texts += texts
        return vectors

    async def embed_query(self, text):
        if self.failure:
            raise NoEmbedder(self.failure)
        places = [
            zlib.crc32(SYNONYMS.get(word, word).encode()) + self.shift for word in re.findall(r"\w+", text.lower())
        ]
        return np.bincount(np.array(places, int) % self.width, minlength=self.width).astype(np.float32)
