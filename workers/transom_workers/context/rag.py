"""A public name for `transom_workers.knowledge.index`."""

from transom_workers.knowledge.index.index import Index
from transom_workers.knowledge.index.records import Found, Hit, Progress, Report, Skipped

__all__ = ["Found", "Hit", "Index", "Progress", "Report", "Skipped"]
