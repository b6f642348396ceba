"""The Exemplars tab: every stored example, and the changes that a user can make to them."""
