"""The built-in claims, and the runner that checks them."""
