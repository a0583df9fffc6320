"""eLasso with a regression that suits each item: yes/no, a rating, a number or a category."""
