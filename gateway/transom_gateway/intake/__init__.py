"""Deciding and storing what becomes of each message, edit and deletion."""

from transom_gateway.intake.intake import Intake
from transom_gateway.intake.result import IntakeResult, post

__all__ = ["Intake", "IntakeResult", "post"]
