from aunx.syntax import same_code


def test_code_too_deep_to_compare_is_not_the_same():
    deep = "x = " + "+".join(["a"] * 900)
    assert not same_code(deep, deep + "+b")
