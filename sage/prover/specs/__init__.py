"""The SPECs, by subject. Each module has `families() -> list[Family]`."""
