"""Run vector files against any implementation, in plain Python with no Sage."""
