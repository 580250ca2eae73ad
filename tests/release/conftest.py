from tests.cli.conftest import transom

__all__ = ["transom"]
