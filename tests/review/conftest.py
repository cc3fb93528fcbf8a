from tests.review.shop import shop  # noqa: F401
