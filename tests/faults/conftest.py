from tests.delegation.conftest import aunx  # noqa: F401
