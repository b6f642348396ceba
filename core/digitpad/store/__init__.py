"""The samples that a user has taught."""
