"""The companion C library and its drivers, which need no Sage."""
