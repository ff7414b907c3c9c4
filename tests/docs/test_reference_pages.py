from reference_pages import pages


def test_the_lists_of_commands_and_c_symbols_are_current():
    stale = [path.name for path, text in pages().items() if path.read_text() != text]
    assert stale == [], "run `make regenerate`"
