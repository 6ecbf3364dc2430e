// Functions for the drivers whose own are slow.
