"""Configuration: validated once at the entry point, then passed down."""

from transom.config.keys import secrets
from transom.config.loading import Role, find_config, find_home, load_config
from transom.config.schema import Config

__all__ = ["Config", "Role", "find_config", "find_home", "load_config", "secrets"]
