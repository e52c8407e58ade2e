"""Questions about a scenario, a network or a table, answered as result objects."""
