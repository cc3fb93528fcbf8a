from aunx.proof.untracked import build_products


def test_of_hypothesis_folder_only_the_tables_are_copied(checkout):
    table = ".hypothesis/unicode_data/14.0.0/charmap.json.gz"
    checkout.write({".gitignore": ".hypothesis/\n", table: b"\x1f\x8b", ".hypothesis/examples/a": "b"})
    assert build_products(checkout.project.repo, untrusted=False) == [table]
    assert build_products(checkout.project.repo, untrusted=True) == []
