"""Calling language models. No SDK is imported until `Models` meets a profile that needs it."""

from transom_workers.models.service import Models

__all__ = ["Models"]
