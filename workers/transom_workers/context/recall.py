"""A public name for `transom_workers.knowledge.recall`."""

from transom_workers.knowledge.recall import Recall, render

__all__ = ["Recall", "render"]
