"""Discovery: rates, links between predicates, and equations, proposed unasked."""
