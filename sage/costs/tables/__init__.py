"""The cost tables. Each module has `tables() -> list[CostTable]`, which computes nothing."""
