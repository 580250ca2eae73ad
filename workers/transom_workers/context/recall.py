"""A public name for `transom_workers.knowledge.recall`."""

from transom_workers.knowledge.recall.lines import render
from transom_workers.knowledge.recall.recall import Recall

__all__ = ["Recall", "render"]
