"""Claims, SPECs and the costs of whole algorithms."""
