"""From sentences to what is proved, and to the constraints that beliefs must respect."""
