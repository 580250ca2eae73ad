"""What a model can do besides talk."""

from transom_workers.tools.base import Caller, Output, Tool
from transom_workers.tools.toolbox import Toolbox

__all__ = ["Caller", "Output", "Tool", "Toolbox"]
