"""A public name for `transom_workers.knowledge.index`."""

from transom_workers.knowledge.index import Found, Hit, Index, Progress, Report, Skipped

__all__ = ["Found", "Hit", "Index", "Progress", "Report", "Skipped"]
