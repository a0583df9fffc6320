"""From a table to the arrays that the mathematics takes, with a notice for every choice made."""
