"""A parameter set's constants in a user's own limb layout and language."""
