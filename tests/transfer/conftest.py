from tests.services.conftest import office, settings  # noqa: F401
