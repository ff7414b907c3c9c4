"""SPECs and the prover."""
