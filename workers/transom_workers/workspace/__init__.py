"""The workspace folder: prompt files, skills, and each scope's memory and files."""

from transom_workers.workspace.prompt_files import PromptFile
from transom_workers.workspace.skills import Skill
from transom_workers.workspace.workspace import Workspace

__all__ = ["PromptFile", "Skill", "Workspace"]
