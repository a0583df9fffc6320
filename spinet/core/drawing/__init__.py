"""What all figures share: their look, their fonts, and the parts of a chart."""
