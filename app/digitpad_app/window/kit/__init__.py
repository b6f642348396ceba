"""The parts that every tab is made of."""
