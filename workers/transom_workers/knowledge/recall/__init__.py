"""Bringing back the earlier messages that bear on a new one."""

from transom_workers.knowledge.recall.lines import render
from transom_workers.knowledge.recall.recall import Recall

__all__ = ["Recall", "render"]
