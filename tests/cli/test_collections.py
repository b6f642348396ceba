def test_a_collection_is_taught_used_exported_and_opened_again(digitpad):
    for label, file in (("ring", "0.png"), ("bar", "1.png")):
        assert digitpad("teach", label, file, "--collection", "shapes").status == 0
    digits = [
        digitpad("predict", "0.png", "--json", *options).records[0]["digit"]
        for options in ([], ["-c", "shapes"], ["--train", "taught:shapes"])
    ]
    assert digits == ["0", "ring", "ring"]
    digitpad("exemplars", "export", "out.npz", "-c", "shapes")
    digitpad("collections", "rename", "shapes", "old")
    digitpad("collections", "open", "out.npz")
    digitpad("collections", "new", "more", "--builtin")
    listed = [tuple(each.values()) for each in digitpad("collections", "list", "--json").records]
    assert listed == [
        ("default", 0, True),
        ("old", 2, False),
        ("shapes", 2, False),
        ("more", 0, True),
    ]


def test_deleting_samples_needs_consent(digitpad):
    digitpad("teach", "ring", "0.png", "-c", "shapes")
    assert "add --force" in digitpad("collections", "delete", "shapes").err
    assert len(digitpad("exemplars", "list", "-c", "shapes", "--json").records) == 1
    assert digitpad("collections", "delete", "shapes", "--force").status == 0
    assert len(digitpad("collections", "list", "--json").records) == 1


def test_an_unknown_collection_is_named_once_and_nothing_is_read(digitpad):
    run = digitpad("predict", "0.png", "1.png", "-c", "typo")
    assert (run.status, run.out, run.err.count("no collection is named 'typo'")) == (1, "", 1)
